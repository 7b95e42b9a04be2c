import VaultCore
import VaultEngine

enum RevokeCommand: Command {
    private static var unfinished: Option {
        Option("unfinished", "Also give up a rotation that has not ended, and delete its new token")
    }

    static var name: String { "r2 revoke" }
    static var operands: String { "SELECTOR…" }
    static var options: [Option] { [.yes, unfinished, TokenReport.using] }

    static var help: Help {
        Help(
            summary: "Delete the tokens that a rotation replaced",
            examples: ["vault r2 revoke r2/ --using admin/cloudflare"],
            details: """
                It never deletes a current token, one that another entry still holds, or one whose successor does not
                work. If the new key is not yet pushed or synced, it needs --yes or a confirmation.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let store = try context.store()
        let revocation = try Revocation(arguments.selectors(), in: store, takesUnfinished: arguments.has(unfinished))
        for name in revocation.unfinished {
            context.warn(
                "'\(name)' has a new key on its way. Run that command again, or add --unfinished to give it up")
        }
        var outcomes = revocation.failures
        if !revocation.isEmpty {
            let api = try TokenAPI(using: arguments.text(TokenReport.using), in: store)
            try confirm(revocation, arguments, context)
            outcomes = try revocation.carryOut(with: api)
        }
        if outcomes.isEmpty { context.note("No replaced token is left.") }
        return TokenReport(context).tell(outcomes) {
            "Deleted the old token of \(TokenReport.quoted($0.names)), \"\($0.title ?? "")\"."
        }
    }

    private static func confirm(_ revocation: Revocation, _ arguments: Arguments, _ context: Context) throws {
        let doubts = try revocation.doubts()
        for doubt in doubts { context.warn(message(for: doubt)) }
        var mustAsk = !doubts.isEmpty
        if let name = try context.store().remoteState.remote()?.credentials, revocation.names.contains(name) {
            context.warn(
                "a machine that has not synced since '\(name)' was rotated will need a working key to sync again")
            // Nothing shows whether every machine has synced, so a script gets only the warning.
            mustAsk = mustAsk || context.console.terminal != nil
        }
        if mustAsk { try context.requireConsent("Delete the replaced tokens?", arguments) }
    }

    private static func message(for doubt: Revocation.Doubt) -> String {
        switch doubt {
        case .notPushed(let name):
            "the new key of '\(name)' is not committed and pushed, so others still use the old one"
        case .notSynced(let name): "the remote does not show the new key of '\(name)'. Run `vault sync` first"
        case .unopened(let name): "'\(name)' is protected and stayed shut, so it may still hold one of these tokens"
        case .unproven(let name, let id):
            "'\(name)' names the token \(id) as replaced, but its history no longer shows that it held it"
        case .partialView: "entries outside your folders may still hold one of these tokens"
        }
    }
}
