import Foundation
import TestSupport
import Testing
import VaultKit

/// The calls that the three stores share. A synchronous method meets an asynchronous requirement.
protocol AnyStore: Sendable {
    func get<Value>(_ key: SecretKey<Value>) async throws(SecretStoreError) -> Value?
    func contains<Value>(_ key: SecretKey<Value>) async throws(SecretStoreError) -> Bool
    func set<Value>(_ value: Value, for key: SecretKey<Value>) async throws(SecretStoreError)
    func add<Value>(_ value: Value, for key: SecretKey<Value>) async throws(SecretStoreError)
    func update<Value>(_ value: Value, for key: SecretKey<Value>) async throws(SecretStoreError)
    func delete<Value>(_ key: SecretKey<Value>) async throws(SecretStoreError)
    func deleteAll() async throws(SecretStoreError)
    func register(_ catalog: SecretCatalog) async throws(SecretStoreError)
    func change(_ body: @Sendable (inout SecretTransaction) throws -> Void) async throws
    func save(_ sets: [R2Credentials]) async throws
    func sets() async throws -> [R2Credentials]
    func report(_ catalog: SecretCatalog) async throws -> SecretReport
}

extension SecretStoring {
    func change(_ body: @Sendable (inout SecretTransaction) throws -> Void) throws { try transaction(body) }
    func save(_ sets: [R2Credentials]) throws { try R2Credentials.saveAll(sets, to: self) }
    func sets() throws -> [R2Credentials] { try R2Credentials.loadAll(from: self) }
    func report(_ catalog: SecretCatalog) throws -> SecretReport { try catalog.report(for: self) }
}

extension SecretStore: AnyStore {}
extension InMemorySecretStore: AnyStore {}

extension AsyncSecretStore: AnyStore {
    func change(_ body: @Sendable (inout SecretTransaction) throws -> Void) throws { try transaction(body) }
    func save(_ sets: [R2Credentials]) async throws { try await R2Credentials.saveAll(sets, to: self) }
    func sets() async throws -> [R2Credentials] { try await R2Credentials.loadAll(from: self) }
    func report(_ catalog: SecretCatalog) async throws -> SecretReport { try await catalog.report(for: self) }
}

enum StoreKind: CaseIterable { case file, actor, memory }

final class ConformanceTests {
    private let box: Sandbox
    private let text = SecretKey<String>("text")
    private let token = SecretKey<Token>("token")
    private let local = SecretKey<String>("device", policy: .thisDeviceOnly)

    init() throws { box = try Sandbox.withVault() }

    private func open(_ kind: StoreKind, namespace: String? = "app") async throws -> any AnyStore {
        var options = box.options
        options.protectPassphrase = { _, _ in "own passphrase" }
        switch kind {
        case .file: return try SecretStore.open(namespace: namespace, options: options)
        case .actor: return try await AsyncSecretStore.open(namespace: namespace, options: options)
        case .memory: return InMemorySecretStore(namespace: namespace)
        }
    }

    @Test(arguments: StoreKind.allCases) func keepsEveryKindOfValue(_ kind: StoreKind) async throws {
        let store = try await open(kind)
        func check<Value: Equatable>(_ value: Value, _ key: SecretKey<Value>) async throws {
            #expect(try await store.get(key) == nil)
            try await store.set(value, for: key)
            #expect(try await store.get(key) == value)
        }
        try await check("pässword\n\0", text)
        try await check("", SecretKey("empty"))
        try await check(Data(0...255), SecretKey("data"))
        try await check(Token(value: "t"), token)
        try await check(Int.min, SecretKey("number"))
        try await check(Date(timeIntervalSinceReferenceDate: 0.125), SecretKey("date"))
        try await check(Token(value: " <&> "), SecretKey("plist", serializer: .propertyList))
        try await check(r2Set("media"), SecretKey("uploads"))
        try await check("here", local)
        try await check("guarded", SecretKey("root", policy: .protected))
    }

    @Test(arguments: StoreKind.allCases) func addsUpdatesAndDeletes(_ kind: StoreKind) async throws {
        let store = try await open(kind)
        #expect(await asyncFailure { try await store.update("a", for: text) } == .notFound(name: "app/text"))
        try await store.add("a", for: text)
        #expect(await asyncFailure { try await store.add("b", for: text) } == .alreadyExists(name: "app/text"))
        try await store.update("c", for: text)
        #expect(try await store.get(SecretKey<String>("text", namespace: "app")) == "c")
        #expect(try await store.contains(text))
        try await store.delete(text)
        try await store.delete(text)
        #expect(try await !store.contains(text))
        try await store.add("d", for: text)
    }

    @Test(arguments: StoreKind.allCases) func aValueThatDoesNotDecodeIsAnError(_ kind: StoreKind) async throws {
        let store = try await open(kind)
        try await store.set("hunter2", for: SecretKey("token"))
        #expect(await asyncFailure { try await store.get(token) } == .undecodable(name: "app/token", type: "Token"))
        try await store.set(Data([0xff]), for: SecretKey("text"))
        #expect(await asyncFailure { try await store.get(text) } == .undecodable(name: "app/text", type: "String"))
        #expect(await asyncFailure { try await store.set(Double.nan, for: SecretKey("n")) }?.kind == "unencodable")
        #expect(await asyncFailure { try await store.set(r2Set("a"), for: SecretKey("text")) }?.kind == "wrongKind")
    }

    @Test(arguments: StoreKind.allCases) func refusesBadNamesAndLargeValues(_ kind: StoreKind) async throws {
        let store = try await open(kind)
        for name in ["", "a/", "a\nb", String(repeating: "n", count: 513)] {
            #expect(await asyncFailure { try await store.get(SecretKey<String>(name)) }?.kind == "invalidInput")
        }
        let large = Data(count: 16 << 20 + 1)
        #expect(await asyncFailure { try await store.set(large, for: SecretKey("large")) }?.kind == "invalidInput")
        try await store.set("composed", for: SecretKey("caf\u{e9}"))
        #expect(try await store.get(SecretKey("cafe\u{301}")) == "composed")
    }

    @Test(arguments: StoreKind.allCases) func deletesOnlyItsOwnNamespace(_ kind: StoreKind) async throws {
        let store = try await open(kind)
        let neighbour = SecretKey<String>("text", namespace: "app2")
        for key in [text, local, neighbour] { try await store.set("x", for: key) }
        #expect(await asyncFailure { try await open(kind, namespace: nil).deleteAll() }?.kind == "invalidUse")
        try await store.deleteAll()
        for key in [text, local] { #expect(try await store.get(key) == nil) }
        #expect(try await store.get(neighbour) == "x")
    }

    @Test(arguments: StoreKind.allCases) func aTransactionIsAllOrNothing(_ kind: StoreKind) async throws {
        let (store, text, token, local) = (try await open(kind), text, token, local)
        try await store.change {
            try $0.set("a", for: text)
            try $0.set(Token(value: $0.get(text) ?? ""), for: token)
        }
        await #expect(throws: Abandoned.self) {
            try await store.change {
                try $0.delete(token)
                throw Abandoned()
            }
        }
        let mixed = await asyncFailure {
            try await store.change { for key in [text, local] { try $0.set("b", for: key) } }
        }
        #expect(mixed?.kind == "invalidUse")
        #expect(try await store.get(token) == Token(value: "a"))
        #expect(try await store.get(text) == "a")
    }

    @Test(arguments: StoreKind.allCases) func aLocalEntryHidesTheSharedOne(_ kind: StoreKind) async throws {
        let (store, shared) = (try await open(kind), SecretKey<String>("device"))
        try await store.set("shared", for: shared)
        #expect(try await store.get(local) == nil)
        try await store.set("local", for: local)
        #expect(try await store.get(shared) == "local")
        #expect(await asyncFailure { try await store.set("x", for: shared) } == .hiddenByLocalEntry(name: "app/device"))
        try await store.delete(local)
        #expect(try await store.get(shared) == "shared")
    }

    @Test(arguments: StoreKind.allCases) func replacesTheListOfSets(_ kind: StoreKind) async throws {
        let store = try await open(kind)
        let sets = [r2Set("zeta"), r2Set("alpha"), r2Set("zeta", secret: "other"), r2Set("")]
        for list in [sets, sets.reversed(), [sets[1]], []] {
            try await store.save(list)
            #expect(try await store.sets() == list)
        }
    }

    @Test(arguments: StoreKind.allCases) func enforcesAndReportsACatalog(_ kind: StoreKind) async throws {
        let store = try await open(kind)
        let twice = SecretCatalog(text, SecretKey<Int>("text", namespace: "app"))
        #expect(await asyncFailure { try await store.register(twice) } == .duplicateKey(name: "app/text"))
        try await store.set("x", for: local)
        try await store.register(SecretCatalog(text, local))
        #expect(await asyncFailure { try await store.get(token) } == .notInCatalog(name: "app/token"))
        #expect(await asyncFailure { try await store.get(SecretKey<Int>("text")) }?.kind == "notInCatalog")
        #expect(await asyncFailure { try await store.set("x", for: SecretKey("device")) }?.kind == "notInCatalog")
        try await store.register(SecretCatalog(token))
        #expect(try await store.get(token) == nil)
        #expect(try await store.report(SecretCatalog(text, local)).rows.map(\.isPresent) == [true, false])
    }
}
