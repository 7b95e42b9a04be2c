import Foundation
import TestSupport
import Testing
import VaultKit

/// The examples of docs/library.md, each between the same two comments.
struct LibraryManualTests {
    private let store = InMemorySecretStore(namespace: "app")

    @Test func theManualShowsExactlyTheseExamples() throws {
        func blocks(in path: String, from opening: String, to closing: String) throws -> [String] {
            let lines = try String(contentsOfFile: path, encoding: .utf8).components(separatedBy: "\n")
            return lines.indices.filter { lines[$0].drop { $0 == " " } == opening }.map { start in
                let margin = lines[start].count - opening.count
                let body = lines[(start + 1)...].prefix { $0.dropFirst(margin) != closing }
                return body.map { $0.dropFirst(margin) }.joined(separator: "\n")
            }
        }
        let shown = try blocks(in: Project.root + "/docs/library.md", from: "```swift", to: "```")
        let compiled = try blocks(in: #filePath, from: "// Example", to: "// End")
        #expect(!shown.isEmpty && shown == compiled)
    }

    /// Only compiled, since it would open the developer's own vault. `PackageInteropTests` runs the same calls.
    private func firstSteps() throws -> String? {
        // Example
        struct Token: Codable { var value: String }

        let token = SecretKey<Token>("token", namespace: "app")  // the entry app/token
        let store = try SecretStore.open()
        try store.set(Token(value: "example"), for: token)
        let stored: Token? = try store.get(token)  // nil only if absent
        // End
        return stored?.value
    }

    @Test func transactions() throws {
        // Example
        let (current, previous) = (SecretKey<String>("signing-key"), SecretKey<String>("previous-signing-key"))
        try store.add("first", for: current)
        try store.transaction { changes in
            if let old = try changes.get(current) { try changes.set(old, for: previous) }
            try changes.set("second", for: current)
        }
        // End
        #expect(try [store.get(previous), store.get(current)] == ["first", "second"])
    }

    @Test func asynchronousCode() async throws {
        // Example
        let secrets = AsyncSecretStore(store)  // or: try await AsyncSecretStore.open()
        try await secrets.set(["region": "auto"], for: SecretKey("settings", serializer: .propertyList))
        // End
        #expect(try store.get(SecretKey<String>("settings"))?.hasPrefix("<?xml") == true)
    }

    @Test func properties() throws {
        // Example
        struct Account {
            @Secret var password: String?

            init(store: any SecretStoring) { _password = Secret(SecretKey("password"), store: store) }
        }

        let account = Account(store: store)
        account.password = "example"
        if let error = account.$password.lastError { throw error }
        try account.$password.set("another")
        // End
        #expect(account.password == "another")
    }

    @Test func sets() throws {
        let legacy = try Data(contentsOf: URL(filePath: Project.fixture("import/legacy-array.json")))
        // Example
        try R2Credentials.migrate(legacyJSON: legacy, to: store)
        var sets = try R2Credentials.loadAll(from: store)
        sets.append(R2Credentials(accountId: "0123", accessKeyId: "4567", secretAccessKey: "89ab", bucketName: "logs"))
        try R2Credentials.saveAll(sets, to: store)
        // End
        #expect(try store.sets().map(\.bucketName) == ["media", "backups", "media", "logs"])
    }

    @Test func policiesAndProviders() throws {
        let box = try Sandbox.withVault()
        try box.write("keys/ci", #require(box.variables["VAULT_KEY"]))
        let (path, folder) = (box.vaultPath, box.path("keys"))
        let askUser: @Sendable (String) -> String? = { _ in "own passphrase" }
        var options = box.options
        // Example
        let rootKey = SecretKey<Data>("root-key", namespace: "app", policy: .protected)
        options.protectPassphrase = { name, _ in askUser(name) }
        let store = try SecretStore.open(path: path, options: options)
        try store.set(Data([1, 2, 3]), for: rootKey)
        // End

        // Example
        struct MountedKey: KeyProviding {
            let folder: String

            func key(forVault id: String) throws -> KeySource { .file(folder + "/ci") }
        }

        let mounted = try SecretStore.open(path: path, key: MountedKey(folder: folder), options: options)
        // End
        #expect(try mounted.get(rootKey) == Data([1, 2, 3]))
    }

    @Test func catalogs() throws {
        // Example
        let webhook = SecretKey<String>("webhook", owner: "platform", description: "Verifies incoming events")
        let session = SecretKey<Data>("session", policy: .thisDeviceOnly)
        let catalog = SecretCatalog(webhook, session)
        try store.register(catalog)
        let report = try catalog.report(for: store)
        // End
        let manual = try String(contentsOfFile: Project.root + "/docs/library.md", encoding: .utf8)
        #expect(manual.contains(report.text))
    }
}
