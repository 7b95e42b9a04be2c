import TestSupport
import Testing
import VaultKit

/// A program whose key writes `dev/` and reads `common/`.
@Suite struct GrantedStoreTests {
    private let box: Sandbox
    private let store: SecretStore

    init() throws {
        box = try Sandbox.withVault()
        for name in ["common/url", "dev/db", "prod/db"] { try box.put(name, "of " + name) }
        let key = try box.vault("member", "add", "app", "--new-key", "--only", "dev/=writer", "--only", "common/")
            .succeed().lines[0]
        store = try box.store { $0.environment?["VAULT_KEY"] = key }
    }

    @Test func itReadsAndWritesItsFolders() throws {
        #expect(try store.get(SecretKey<String>("url", namespace: "common")) == "of common/url")
        try store.set("new", for: SecretKey<String>("db", namespace: "dev"))
        #expect(try box.get("dev/db") == "new" && box.get("prod/db") == "of prod/db")
    }

    @Test(arguments: ["db", "absent"])
    func anEntryOutsideIsAnErrorAndNeverAMiss(name: String) throws {
        let key = SecretKey<String>(name, namespace: "prod")
        #expect(failure { try store.get(key) }?.kind == "untrusted")
        #expect(failure { try store.set("v", for: key) }?.kind == "untrusted")
        #expect(failure { try store.delete(key) }?.kind == "untrusted")
        #expect(failure { try store.set("v", for: SecretKey<String>(name, namespace: "common")) } == .readOnly)
    }

    @Test func aNarrowingCountsFromTheNextRead() throws {
        let key = SecretKey<String>("url", namespace: "common")
        #expect(try store.get(key) != nil)
        try box.vault("member", "access", "app", "--only", "dev/").succeed()
        #expect(failure { try store.get(key) }?.kind == "untrusted")
    }
}
