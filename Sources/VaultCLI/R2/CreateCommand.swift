import VaultCore
import VaultEngine
import VaultRemote

enum CreateCommand: Command {
    private static var scope: Option {
        Option("scope", value: "object-read-only|object-read-write", "What the key may do (default: object-read-only)")
    }

    static var name: String { "r2 create" }
    static var operands: String { "NAME" }
    static var options: [Option] {
        let address = EntryOptions.setFields.filter { $0.field != "accessKeyId" }.map(\.option)
        let metadata = [EntryOptions.expires, EntryOptions.note, EntryOptions.owner, EntryOptions.tag]
        return address + [scope] + metadata + [.local, TokenReport.using]
    }

    static var help: Help {
        Help(
            summary: "Make an R2 token for one bucket, and store its set",
            examples: [
                "vault r2 create r2/media --account-id \"$ACCOUNT\" --bucket media --using admin/cloudflare",
                "vault r2 create r2/ci --account-id \"$ACCOUNT\" --bucket builds --scope object-read-write --expires 90d",
            ],
            details: """
                The secret is never shown. The command returns once the bucket accepts the key, which can take a minute.
                If it fails or is killed, run it again. With --expires, the token itself ends then. Without --using, the
                managing token is the variable CLOUDFLARE_API_TOKEN, or else the entry of that name.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let name = try arguments.name()
        let access = try arguments.choice(scope, among: Grant.Permission.allCases.map { ($0.rawValue, $0) })
        var options = try EntryOptions(arguments, now: context.now)
        options.kind = .r2
        options.takeEndpointAsAccount()
        let model = try options.applied(to: nil, of: name)
        for (option, field) in [("account-id", "accountId"), ("bucket", "bucketName")] where model[field] == nil {
            throw arguments.usage("r2 create needs --\(option)")
        }
        let store = try context.store()
        let api = try TokenAPI(using: arguments.text(TokenReport.using), in: store)
        let report = TokenReport(context)
        defer { report.finishWaiting() }
        try store.createSet(
            model, at: name, in: arguments.scope, access: access ?? .objectReadOnly, api: api, progress: report.progress
        )
        report.finishWaiting()
        context.confirmDone("Stored '\(name)'.")
        if try store.hasUnrevokedTokens(name, in: arguments.scope) {
            context.warn("an earlier run may have left a token. `vault r2 revoke \(name.word)` deletes it")
        }
        return .done
    }
}
