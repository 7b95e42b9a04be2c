import VaultCore
import VaultText

enum MemberLogCommand: Command {
    static var name: String { "member log" }
    static var options: [Option] { [.json] }

    static var help: Help {
        Help(
            summary: "Show who changed the members, and when", examples: ["vault member log"],
            details: "Oldest first. Each change is signed, and its hash serves as a pin. Times are the signer's claim.")
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let links = try context.store().info.memberLog
        if arguments.has(.json) {
            context.write(.array(links.map(json)))
        } else {
            let rows = links.map { link in
                let actions = (link.record.closes.isEmpty ? [] : ["closed a fork"]) + link.record.changes.map(\.summary)
                return [
                    link.record.time.iso, link.signer.name.printable, actions.joined(separator: ", ").printable,
                    context.style.dim(link.record.hash.hex),
                ]
            }
            context.write(Table(rows).text)
        }
        return .done
    }

    private static func json(_ link: RosterLink) -> JSON {
        let changes = link.record.changes.map { change in
            JSON.object([
                ("action", .string(change.action)), ("name", .string(change.name)),
                ("role", .optional(change.access?.role.name)), ("only", change.access?.json ?? .null),
            ])
        }
        return .object([
            ("pin", .string(link.record.hash.hex)), ("time", .string(link.record.time.iso)),
            ("signer", .string(link.signer.name)), ("changes", .array(changes)),
            ("closes", .strings(link.record.closes.map(\.hex))),
        ])
    }
}
