import VaultCore
import VaultText

enum MemberRoleCommand: Command {
    static var name: String { "member role" }
    static var operands: String { "MEMBER owner|writer|reader" }

    static var options: [Option] { [.yes] }
    static var help: Help {
        Help(
            summary: "Change what a member may do", examples: ["vault member role ci writer"],
            details:
                "Nobody can demote themselves, so a vault always keeps an owner. A member with folders gets the role in each."
        )
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let name = try arguments.memberName()
        let role = try arguments.choose(arguments.text(1) ?? "", as: "the role", among: Role.choices)
        let store = try context.store()
        guard let access = try store.ownedMember(named: name).access.with(role) else {
            throw Failure.usage(
                "an owner always has the whole vault, and '\(name)' has only some folders",
                hint: "Run `vault member access \(ShellQuoting.word(name)) --all --role owner`.")
        }
        _ = try store.setAccess(access, ofMember: name, history: .share)
        context.confirmDone("'\(name)' has the role \(role.name).")
        return .done
    }
}
