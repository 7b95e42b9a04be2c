import Testing
import VaultKit

struct SecretPropertyTests {
    private let store = InMemorySecretStore()
    private let key = SecretKey<Token>("token")
    @Secret private var token: Token?

    init() { _token = Secret(key, store: store) }

    @Test func assigningStoresAndNilDeletes() throws {
        token = Token(value: "a")
        token?.scope = "write"
        #expect(try store.get(key) == Token(value: "a", scope: "write"))
        token = nil
        #expect(try !store.contains(key) && $token.lastError == nil)
        try $token.set(Token(value: "b"))
        #expect(token?.value == "b")
    }

    @Test func aFailedReadIsKeptAndDeletesNothing() throws {
        try store.set("not JSON", for: SecretKey("token"))
        token?.scope = "write"
        #expect(try store.contains(key))
        #expect(token == nil && $token.lastError?.kind == "undecodable")
        #expect(failure { try $token.get() }?.kind == "undecodable")
        token = nil
        #expect(try !store.contains(key) && $token.lastError == nil)
    }

    @Test func aFailedAssignmentIsKept() throws {
        try store.register(SecretCatalog())
        token = Token(value: "a")
        #expect($token.lastError == .notInCatalog(name: "token"))
        #expect(failure { try $token.delete() } == .notInCatalog(name: "token"))
    }
}
