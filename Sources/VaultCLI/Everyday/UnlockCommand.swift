import VaultEngine

enum UnlockCommand: Command {
    static var name: String { "unlock" }
    static var period: Option { Option("for", value: "DURATION", "Forget the key after this long, used or not") }
    static var untilLock: Option { Option("until-lock", "Keep the key until you lock") }
    static var options: [Option] { [period, untilLock] }

    static var help: Help {
        Help(
            summary: "Give the passphrase once, and let the agent hold the key",
            examples: ["vault unlock", "vault unlock --for 8h"],
            details: """
                The agent forgets the key after 15 minutes without use. Time spent suspended counts. It serves a key
                file that has a passphrase too. Protected entries still ask for their own passphrase.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        try arguments.requireAtMostOne(of: options)
        var lifetime: UnlockPeriod = arguments.has(untilLock) ? .untilLock : .standard
        if let seconds = try arguments.duration(period) {
            guard seconds > 0, seconds <= UnlockPeriod.longestSeconds else {
                throw arguments.usage("--for takes from 1s to \(UnlockPeriod.longestSeconds / 86400)d")
            }
            lifetime = .fixed(seconds: seconds)
        }
        let store = try context.store()
        try Agent(context.setup).hold(
            store.identity, for: UnlockedVault(id: store.info.id, path: store.path, lifetime: lifetime))
        context.confirmDone("Unlocked \(lifetime.phrase).")
        return .done
    }
}

extension UnlockPeriod {
    /// Completes "unlocked …".
    var phrase: String {
        guard let seconds else { return "until you lock" }
        let parts = [(seconds / 86400, "d"), (seconds / 3600 % 24, "h"), (seconds / 60 % 60, "m"), (seconds % 60, "s")]
        let span = parts.drop { $0.0 == 0 }.prefix(2).filter { $0.0 > 0 }.map { "\($0.0)\($0.1)" }.joined()
        return self == .idle(seconds: seconds) ? "for \(span), or longer if it is used" : "for \(span)"
    }
}
