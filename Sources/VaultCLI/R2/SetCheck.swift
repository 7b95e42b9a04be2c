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
