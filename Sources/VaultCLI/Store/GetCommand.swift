import VaultCore
import VaultEngine
import VaultText

enum GetCommand: Command {
    static var name: String { "get" }
    static var operands: String { "NAME [FIELD]" }
    static var version: Option { Option("version", value: "N", "Read an earlier version") }
    static var options: [Option] { [.json, version, .local] + Clipboard.options }

    static var help: Help {
        Help(
            summary: "Print a value",
            examples: [
                "vault get github/token", "vault get r2/media secretAccessKey", "vault get r2/media --json",
                "vault get github/token --clip",
            ],
            details: """
                Writes the exact bytes, and adds a line end only on a terminal. Without FIELD it prints the field
                named value, or all fields as JSON if there is none. NAME:FIELD works too. In JSON, bytes that are not
                text become {"base64": …}.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let number = try arguments.number(version)
        let clipboard = try Clipboard(arguments, context)
        let session = try context.session()
        let target = try target(arguments, session)
        let content = try content(of: target.name, version: number, in: arguments.readingScope, session)
        let output = try output(of: content, at: target, asJSON: arguments.has(.json))
        if let clipboard {
            try clipboard.copy(output)
        } else {
            context.write(output)
            if output.last != 10, context.isOutputTerminal { context.write("\n") }
        }
        return .done
    }

    private static func output(of content: Content, at target: Target, asJSON: Bool) throws(VaultError) -> Bytes {
        guard let field = target.field ?? (asJSON || content["value"] == nil ? nil : "value") else {
            return JSON.object(content.fields.map { ($0.name, .bytes($0.value)) }).pretty
        }
        guard let value = content.value(of: field) else { throw .noField(field, in: target.name) }
        return asJSON ? JSON.object([(field, .bytes(value))]).pretty : value
    }

    static func target(_ arguments: Arguments, _ session: Session) throws -> Target {
        guard let field = try arguments.text(1) else { return try session.target(of: arguments.text(0) ?? "") }
        return Target(name: try arguments.name(), field: try Label.fieldName(field))
    }

    private static func content(of name: EntryName, version: Int?, in scope: Scope?, _ session: Session)
        throws(VaultError) -> Content
    {
        guard let version else { return try session.content(name, in: scope) }
        guard let entry = try session.find(name, in: scope)?.entry else { throw .noEntry(name) }
        guard let content = entry.version(version)?.content else { throw .noVersion(version, of: name) }
        return try session.unprotected(content, of: name)
    }
}
