//! Enums and their members.

use crate::value::*;

members! { ENUM;
    /// The name that the enum was declared with.
    ///
    ///     enum Tier; Free; Pro; end; Tier.name # => "Tier"
    "name" fn(owner: &Enum) -> Str {
        Ok(owner.name.clone())
    }
}

members! { ENUM_MEMBER;
    /// The name that the member was declared with.
    ///
    ///     enum Tier; Free; TeamPlus; end; Tier::TeamPlus.name # => "TeamPlus"
    "name" fn(member: &EnumMember) -> Str {
        Ok(member.name().clone())
    }

    /// The name in snake case, as a symbol. It can be a hash key, which the member cannot.
    ///
    ///     enum Tier; Free; TeamPlus; end; Tier::TeamPlus.symbol # => :team_plus
    "symbol" fn(member: &EnumMember) -> Symbol {
        Ok(member.symbol().to_symbol())
    }

    /// The enum that the member belongs to.
    ///
    ///     enum Tier; Free; Pro; end; Tier::Pro.enum == Tier # => true
    "enum" fn(member: &EnumMember) -> Object<Enum> {
        Ok(member.owner.clone())
    }
}
