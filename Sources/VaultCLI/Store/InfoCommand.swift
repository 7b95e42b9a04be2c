import VaultCore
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
        let session = try context.session()
        let vault = session.vault
        let facts: [(key: String, value: JSON)] = [
            ("id", .string(vault.id.hex)), ("pin", .string(vault.roster.head.hex)), ("path", .string(session.path)),
            ("format", .integer(SealedFile.formatVersion)), ("revision", .integer(vault.revision)),
            ("entries", .integer(vault.entryCount)), ("conflicts", .integer(vault.conflictCount)),
            ("members", .integer(vault.roster.members.count)), ("bytes", .integer(vault.file.source.size)),
            ("updated", .string(vault.time.iso)), ("writer", .string(vault.signer.name)),
            ("member", .optional(session.member?.name)), ("role", .optional(session.member?.role.name)),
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
