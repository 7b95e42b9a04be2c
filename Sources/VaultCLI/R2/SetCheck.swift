import VaultCore
import VaultRemote

/// The trial of one credential set against its bucket, for `r2 check` and `--check`.
struct SetCheck: Sendable {
    static var option: Option { Option("check", "Try the set against its bucket, and store it only if it passes") }

    let name: EntryName
    private let client: Result<S3Client, RemoteError>
    private let oddities: [CredentialOddity]
    private let hasBucket: Bool

    init(_ content: Content, named name: EntryName, _ context: Context) throws(Failure) {
        guard let set = CredentialSet(content) else { throw RemoteError.unusable(.notACredentialSet).failure(of: name) }
        self.name = name
        oddities = set.oddities
        hasBucket = set.bucketName != nil
        client = Result { () throws(RemoteError) in
            S3Client(try Bucket(set), transport: Curl(variables: context.variables))
        }
        if case .success(let client) = client { context.warnIfExposed(client.bucket.endpoint) }
    }

    /// Uses the network. Nil means that the set works.
    func run() -> RemoteError? {
        do {
            try client.get().check()
            return nil
        } catch { return error }
    }

    /// Returns if the set works, or if the person at the terminal wants it stored all the same: the dashboard shows a
    /// secret only once, and a new token takes a while to work.
    func requirePassOrConsent(_ context: Context) throws {
        var outcome = run()
        if let error = outcome, error.mayPassForNewKey, context.console.terminal != nil {
            context.note("'\(name)': \(error.description)")
            if try context.console.confirm("A new token can take a minute to work. Wait for it?", default: true) == true
            {
                outcome = runPatiently()
            }
        }
        guard let error = outcome else { return }
        var failure = explain(error)
        if context.console.terminal != nil {
            context.console.report(failure)
            if try context.console.confirm("Store it all the same?") == true { return }
            throw Failure(failure.status, "nothing was stored", hint: nil)
        }
        failure.hint = "Nothing was stored. " + (failure.hint ?? "")
        throw failure
    }

    private func runPatiently() -> RemoteError? {
        let progress = ProgressLine("Seconds waited:")
        defer { progress.finish() }
        var patience = Patience()
        while true {
            let error = run()
            guard error?.mayPassForNewKey == true, patience.pause() else { return error }
            progress.update(patience.secondsWaited, of: Patience.seconds)
        }
    }

    /// The error, with what the set's own shape adds to the advice.
    func explain(_ error: RemoteError) -> Failure {
        var failure = error.failure(of: name)
        if error == .denied, !hasBucket {
            failure.hint =
                "Only an admin token may list buckets. Name one with `vault set \(name.word) --bucket BUCKET`."
        } else if let oddity = oddities.first {
            failure.hint = (failure.hint ?? "") + " Note that \(oddity.description)."
        }
        return failure
    }
}
