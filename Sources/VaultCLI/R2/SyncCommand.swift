import VaultCore
import VaultEngine
import VaultRemote

enum SyncCommand: Command {
    static var name: String { "sync" }
    static var options: [Option] { [.yes, .json] }

    static var help: Help {
        Help(
            summary: "Combine with the remote, and upload the result",
            examples: ["vault remote set s3://team/secrets.vault --credentials r2/team", "vault sync"],
            details: """
                The store sees only the sealed file. A reader pulls and never uploads. Exits 6, with nothing uploaded,
                while an entry is in conflict. Changes that a since removed member could have made are listed, and
                need --yes or a confirmation.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let store = try context.store()
        let remote = try store.remoteStore()
        if let reason = remote.fallbackReason { context.warn("using the AWS_* variables: \(reason.description)") }
        context.warnIfExposed(remote.endpoint)
        let name = remote.fallbackReason == nil ? try store.remoteState.remote()?.credentials : nil
        let report = try sync(with: remote, signedBy: name, arguments, context)
        if report.isRemoteBehind {
            context.warn("the remote lacks changes that this copy has, and a reader cannot upload")
        }
        if arguments.has(.json) {
            context.write(
                .object([
                    ("pulled", .bool(!report.merges.isEmpty)), ("pushed", .bool(report.didUpload)),
                    ("changed", .strings(report.incoming.map(\.text))), ("revision", .integer(store.info.revision)),
                ]))
        } else {
            context.note(summary(of: report))
        }
        return .done
    }

    /// `name` is the set that signs, or nil for the `AWS_*` variables.
    private static func sync(
        with remote: RemoteStore, signedBy name: EntryName?, _ arguments: Arguments, _ context: Context
    )
        throws -> SyncReport
    {
        do {
            return try context.store().sync(with: remote) { merge in
                MergeReport(merge, context).explainConsent()
                return arguments.has(.yes) || (try? context.console.confirm("Accept them?")) == true
            } didMerge: {
                MergeReport($0, context).tell()
            }
        } catch let error as RemoteError {
            // Neither the address nor the credentials are on the command line, so the message names both.
            let signer = name.map { "'\($0)'" } ?? "the AWS_* variables"
            var failure = PlacedError(error, at: "\(remote.location) with \(signer)").failure
            guard let name, error == .unknownKey else { throw failure }
            if let other = remote.withKey(in: context.variables) {
                context.warn("using the AWS_* variables: the store no longer accepts '\(name)'")
                return try sync(with: other, signedBy: nil, arguments, context)
            }
            failure.hint =
                "If it was rotated and revoked elsewhere, sync once with a working key in AWS_ACCESS_KEY_ID, "
                + "AWS_SECRET_ACCESS_KEY and AWS_ENDPOINT_URL."
            throw failure
        }
    }

    private static func summary(of report: SyncReport) -> String {
        guard !report.merges.isEmpty else { return report.didUpload ? "Pushed." : "Up to date." }
        let pulled = "Pulled changes to " + counted(report.incoming.count, "entry", "entries")
        return (report.incoming.isEmpty ? "Pulled a newer copy" : pulled) + (report.didUpload ? ", and pushed." : ".")
    }
}
