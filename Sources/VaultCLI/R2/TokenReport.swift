import VaultCore
import VaultEngine
import VaultRemote

/// What `r2 create`, `r2 rotate` and `r2 revoke` share.
final class TokenReport {
    static var using: Option {
        Option("using", value: "REFERENCE", "The Cloudflare token that manages tokens (default: CLOUDFLARE_API_TOKEN)")
    }

    private let context: Context
    private let line = ProgressLine("Seconds waited:")
    private var hasToldOfWait = false

    init(_ context: Context) { self.context = context }

    static func quoted(_ names: [EntryName]) -> String { names.map { "'\($0)'" }.joined(separator: ", ") }

    static func advise(afterLossOf names: [EntryName], _ context: Context) throws {
        let exposed = try context.store().exposedTokens(among: Set(names))
        warnOfManagers(exposed.managers, context)
        guard !exposed.sets.isEmpty else { return }
        context.note(
            "`vault r2 rotate --exposed` replaces the keys of \(counted(exposed.sets.count, "R2 set", "R2 sets")) among them."
        )
    }

    static func warnOfManagers(_ names: [EntryName], _ context: Context) {
        guard !names.isEmpty else { return }
        context.warn(
            "someone who lost access could read \(quoted(names)). If that is the managing token, they can make R2 keys at will: "
                + "roll it in Cloudflare's dashboard first, and look there for tokens that you do not know")
    }

    func progress(waiting: Int, seconds: Int) {
        if !hasToldOfWait {
            context.note("Waiting for \(counted(waiting, "new key", "new keys")) to work. That can take a minute.")
        }
        hasToldOfWait = true
        line.update(seconds, of: Patience.seconds)
    }

    func finishWaiting() { line.finish() }

    /// Tells of each outcome, and returns the highest status among the failures.
    func tell(_ outcomes: [TokenOutcome], success: (TokenOutcome) -> String) -> ExitStatus {
        finishWaiting()
        var status = ExitStatus.done
        for outcome in outcomes {
            guard let error = outcome.error else {
                context.note(success(outcome))
                continue
            }
            let failure = PlacedError(error, at: Self.quoted(outcome.names)).failure
            context.console.report(failure)
            if failure.status.rawValue > status.rawValue { status = failure.status }
        }
        return status
    }
}
