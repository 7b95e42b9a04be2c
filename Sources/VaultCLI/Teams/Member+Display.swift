import VaultCore

extension Arguments {
    /// The first operand, as a member's name.
    func memberName() throws -> String {
        let name = try Label.normalized(text(0) ?? "", as: "a member's name")
        // With the arguments swapped, a key would become a name that every member reads.
        guard !name.hasPrefix(KeyText.secretPrefix), !name.hasPrefix(KeyText.publicPrefix) else {
            throw usage("the member's name comes first")
        }
        return name
    }
}

extension Role {
    static var choices: [(name: String, value: Role)] { allCases.reversed().map { ($0.name, $0) } }
}

extension Member {
    var kind: String { salt == nil ? "key" : "passphrase" }
}

extension MemberChange {
    var action: String {
        switch self {
        case .add: "add"
        case .remove: "remove"
        case .setRole: "role"
        case .setAccess: "access"
        case .replaceKey: "passwd"
        }
    }

    var access: Access? {
        switch self {
        case .add(let member): member.access
        case .setRole(_, let role): Access(wholeVaultAs: role)
        case .setAccess(_, let access): access
        case .remove, .replaceKey: nil
        }
    }

    var summary: String {
        switch self {
        case .add(let member): "added '\(name)' as \(member.access)"
        case .setAccess(_, let access): "made '\(name)' \(access)"
        case .remove: "removed '\(name)'"
        case .setRole(_, let role): "made '\(name)' \(role.name)"
        case .replaceKey: "changed the passphrase of '\(name)'"
        }
    }
}
