import VaultCore
import VaultEngine
import VaultText

enum GetCommand: Command {
    static var name: String { "get" }
    static var operands: String { "NAME [FIELD]" }
    static var version: Option { Option("version", value: "N", "Read an earlier version") }
    static var environment: Option { .environment("NAME is a variable of this environment") }
    static var options: [Option] { [environment, .json, version, .local, .shared] + Clipboard.options }

    static var help: Help {
        Help(
            summary: "Print a value",
            examples: [
                "vault get github/token", "vault get r2/media secretAccessKey", "vault get r2/media --json",
                "vault get github/token --clip", "vault get STRIPE_KEY -e prod",
            ],
            details: """
                Writes the exact bytes, and adds a line end only on a terminal. Without FIELD it prints the field
                named value, or all fields as JSON if there is none. NAME:FIELD works too. In JSON, bytes that are
                not text become {"base64": …}. With -e it prints what `vault run` would pass.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        try arguments.requireAtMostOne(of: [.local, .shared])
        let clipboard = try Clipboard(arguments, context)
        let output = try arguments.has(environment) ? variable(arguments, context) : entry(arguments, context)
        if let clipboard {
            try clipboard.copy(output)
        } else {
            context.write(output)
            if output.last != .lineFeed, context.isOutputTerminal { context.write("\n") }
        }
        return .done
    }

    private static func entry(_ arguments: Arguments, _ context: Context) throws -> Bytes {
        let number = try arguments.number(version)
        let store = try context.store()
        let target = try target(arguments, store)
        let content = try store.content(target.name, version: number, in: arguments.readingScope)
        return try output(of: content, at: target, asJSON: arguments.has(.json))
    }

    private static func output(of content: Content, at target: Target, asJSON: Bool) throws -> Bytes {
        guard let field = target.field ?? (asJSON || content["value"] == nil ? nil : "value") else {
            return JSON.object(content.fields.map { ($0.name, .bytes($0.value)) }).pretty
        }
        guard let value = content.value(of: field) else { throw VaultError.noField(field, in: target.name) }
        return asJSON ? JSON.object([(field, .bytes(value))]).pretty : value
    }

    static func target(_ arguments: Arguments, _ store: Store) throws -> Target {
        guard let field = try arguments.text(1) else {
            return try store.target(of: arguments.text(0) ?? "", in: arguments.readingScope)
        }
        return Target(name: try arguments.name(), field: try Label.fieldName(field))
    }

}
