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
        case .replaceKey: "passwd"
        }
    }

    var role: Role? {
        switch self {
        case .add(let member): member.role
        case .setRole(_, let role): role
        case .remove, .replaceKey: nil
        }
    }

    var summary: String {
        switch self {
        case .add(let member): "added '\(name)' as \(member.role.name)"
        case .remove: "removed '\(name)'"
        case .setRole(_, let role): "made '\(name)' \(role.name)"
        case .replaceKey: "changed the passphrase of '\(name)'"
        }
    }
}
