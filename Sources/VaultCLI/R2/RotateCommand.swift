import VaultCore
import VaultEngine

enum RotateCommand: Command {
    private static var exposed: Option { Option("exposed", "Take every set that a removed member could read") }
    private static var dryRun: Option { Option("dry-run", "List the sets, a line for each token, and send nothing") }
    private static var expires: Option {
        Option("expires", value: "WHEN", "When the new tokens end (default: they last as long as the old ones did)")
    }

    static var name: String { "r2 rotate" }
    static var operands: String { "[SELECTOR…]" }
    static var options: [Option] { [exposed, dryRun, expires, TokenReport.using] }

    static var help: Help {
        Help(
            summary: "Give R2 sets new tokens, and leave the old ones valid",
            examples: ["vault r2 rotate r2/media --using admin/cloudflare", "vault r2 rotate --exposed --dry-run"],
            details: """
                Each new token has the old one's policies and conditions, and becomes current once its bucket accepts it.
                Entries that share a token change together. One failure does not stop the rest; run the command again
                to finish it. Then push or sync, deploy, and end the old tokens with `vault r2 revoke`.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let selectors = try arguments.selectors()
        guard selectors.isEmpty == arguments.has(exposed) else {
            throw arguments.usage("r2 rotate takes either selectors or --exposed")
        }
        let expiry = try EntryOptions(arguments, now: context.now).expiry
        let store = try context.store()
        let plan = try RotationPlan(selectors, in: store)
        if arguments.has(exposed) { TokenReport.warnOfManagers(try store.exposedTokens().managers, context) }
        guard !plan.names.isEmpty || !plan.failures.isEmpty else {
            guard selectors.isEmpty else {
                throw Failure(.notFound, "there is no R2 set to rotate", hint: "Make one with `vault r2 create`.")
            }
            context.note(store.mayRead("") ? "No R2 set is exposed." : "No R2 set in your folders is exposed.")
            return .done
        }
        if !plan.unopened.isEmpty {
            context.warn("\(TokenReport.quoted(plan.unopened)) stayed shut, and is left out even if it shares a token")
        }
        if !store.mayRead("") { context.warn("entries outside your folders are left out, even if they share a token") }
        let report = TokenReport(context)
        guard !arguments.has(dryRun), !plan.names.isEmpty else {
            for names in plan.names { context.print(names.map(\.word).joined(separator: " ").printable) }
            return report.tell(plan.failures) { _ in "" }
        }
        let api = try TokenAPI(using: arguments.text(TokenReport.using), in: store)
        let outcomes = plan.carryOut(with: api, expires: expiry, progress: report.progress)
        let status = report.tell(outcomes) { "Rotated \(TokenReport.quoted($0.names))." }
        let rotated = outcomes.filter { $0.error == nil }.flatMap(\.names)
        if !rotated.isEmpty {
            context.note("The old tokens are still valid. Push or sync, deploy, then end them with `vault r2 revoke`.")
        }
        if let name = try store.remoteState.remote()?.credentials, rotated.contains(name) {
            context.note("Sync uses '\(name)', so let every machine sync before you revoke it.")
        }
        return status
    }
}
