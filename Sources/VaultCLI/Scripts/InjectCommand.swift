import VaultCore
import VaultEngine
import VaultEnvironment
import VaultSystem

enum InjectCommand: Command {
    static var name: String { "inject" }
    static var operands: String { "[FILE]" }
    static var options: [Option] { [.output, .shared] }

    static var help: Help {
        Help(
            summary: "Fill secrets into a template",
            examples: [
                "vault inject config.yml.in -o config.yml", "echo 'key: {{ vault://api | json }}' | vault inject",
            ],
            details: """
                Replaces each {{ vault://REFERENCE }} in FILE or standard input. The filters json (with its quotes),
                sh, url and base64 follow a |. Any other {{ }} stays. If a reference is missing, nothing is written.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let path = try arguments.text(0) ?? "-"
        guard !arguments.operands.isEmpty || !File.standardInput.isTerminal else {
            throw arguments.usage("give FILE, or pipe a template in")
        }
        let file = path == "-" ? File.standardInput : try File.reading(path)
        let destination = try Destination(arguments, context, template: file)
        let text = try file.readAll(limit: Limit.importBytes.maximum)
        let template: Template
        do { template = try Template(text) } catch { throw PlacedError(error, at: file.name) }
        let store = try arguments.has(.shared) ? context.store().withoutLocalEntries : context.store()
        try destination.write(store.fill(template, named: file.name))
        return .done
    }
}
