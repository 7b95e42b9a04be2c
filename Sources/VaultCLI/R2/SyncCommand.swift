import VaultCore
import VaultEngine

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
        let report = try store.sync {
            context.warn($0.description)
        } approve: { merge in
            MergeReport(merge, context).explainConsent()
            return arguments.has(.yes) || (try? context.console.confirm("Accept them?")) == true
        } didMerge: {
            MergeReport($0, context).tell()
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

    private static func summary(of report: SyncReport) -> String {
        guard !report.merges.isEmpty else { return report.didUpload ? "Pushed." : "Up to date." }
        let pulled = "Pulled changes to " + counted(report.incoming.count, "entry", "entries")
        return (report.incoming.isEmpty ? "Pulled a newer copy" : pulled) + (report.didUpload ? ", and pushed." : ".")
    }
}
