import VaultText

enum InfoCommand: Command {
    static var name: String { "info" }
    static var options: [Option] { [.json] }

    static var help: Help {
        Help(
            summary: "Describe the vault", examples: ["vault info", "vault info --json"],
            details: "The id names the vault for good. The pin also names its members as they are now.")
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let store = try context.store()
        let info = store.info
        let facts: [(key: String, value: JSON)] = try [
            ("id", .string(info.id.hex)), ("pin", .string(info.pin.hex)), ("path", .string(store.path)),
            ("format", .integer(info.format)), ("revision", .integer(info.revision)),
            ("entries", .integer(info.entryCount)), ("conflicts", .integer(info.conflictCount)),
            ("members", .integer(info.members.count)), ("bytes", .integer(info.byteCount)),
            ("updated", .string(info.time.iso)), ("writer", .string(info.signer.name)),
            ("member", .optional(store.member?.name)), ("role", .optional(store.member?.role.name)),
        ]
        guard !arguments.has(.json) else {
            context.write(.object(facts))
            return .done
        }
        let rows = facts.map { fact in
            guard case .string(let text) = fact.value else {
                return [context.style.dim(fact.key), String(decoding: fact.value.compact, as: UTF8.self)]
            }
            return [context.style.dim(fact.key), text.printable]
        }
        context.write(Table(rows).text)
        return .done
    }
}
