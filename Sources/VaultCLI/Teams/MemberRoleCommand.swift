import VaultCore

enum MemberRoleCommand: Command {
    static var name: String { "member role" }
    static var operands: String { "MEMBER owner|writer|reader" }

    static var options: [Option] { [.yes] }
    static var help: Help {
        Help(
            summary: "Change what a member may do", examples: ["vault member role ci writer"],
            details: "Nobody can demote themselves, so a vault always keeps an owner.")
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let name = try arguments.memberName()
        let role = try arguments.choose(arguments.text(1) ?? "", as: "the role", among: Role.choices)
        try context.store().setRole(role, ofMember: name)
        context.confirmDone("'\(name)' has the role \(role.name).")
        return .done
    }
}
