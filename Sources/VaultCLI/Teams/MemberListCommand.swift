import VaultCore
import VaultText

enum MemberListCommand: Command {
    static var name: String { "member ls" }
    static var options: [Option] { [.json] }
    static var help: Help {
        Help(summary: "List the members", examples: ["vault member ls", "vault member ls --json"])
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let store = try context.store()
        let members = store.info.members
        if arguments.has(.json) {
            context.write(.array(members.map(json)))
        } else {
            let rows = members.map { member in
                [
                    member.name.printable, member.role.name, member.kind, context.style.dim(member.key.fingerprint),
                    member.origin == store.member?.origin ? "(you)" : "",
                    member.access.isWholeVault
                        ? ""
                        : "only "
                            + member.access.grants.map { "\($0.folder)=\($0.role.name)" }.joined(separator: " ")
                            .printable,
                ]
            }
            context.write(Table(rows).text)
        }
        return .done
    }

    private static func json(_ member: Member) -> JSON {
        .object([
            ("name", .string(member.name)), ("role", .string(member.role.name)),
            ("publicKey", .string(member.key.text)),
            ("kind", .string(member.kind)), ("fingerprint", .string(member.key.fingerprint)),
            ("only", member.access.json),
        ])
    }
}
