import Foundation
import Synchronization
import TestSupport
import VaultKit

struct Token: Codable, Equatable, Sendable {
    var value: String
    var scope = "read"
}

/// What callbacks heard.
final class Log: Sendable {
    private let entries = Mutex<[String]>([])

    func add(_ line: String) { entries.withLock { $0.append(line) } }
    func take() -> [String] { entries.withLock { exchange(&$0, with: []) } }
}

struct Abandoned: Error {}

extension Sandbox {
    /// Options that keep a store inside this sandbox.
    var options: SecretStore.Options {
        var options = SecretStore.Options()
        options.environment = variables.merging(["VAULT_FILE": vaultPath]) { $1 }
        options.protectionCost = .interactive
        return options
    }

    func store(namespace: String? = nil, _ change: (inout SecretStore.Options) -> Void = { _ in }) throws -> SecretStore
    {
        var options = options
        change(&options)
        return try SecretStore.open(namespace: namespace, options: options)
    }

    func revision() throws -> Int {
        struct Info: Decodable { let revision: Int }
        return try vault("info", "--json").json(Info.self).revision
    }
}

func failure<Value>(_ body: () throws -> Value) -> SecretStoreError? {
    do { _ = try body() } catch { return error as? SecretStoreError }
    return nil
}

func asyncFailure<Value>(_ body: () async throws -> Value) async -> SecretStoreError? {
    do { _ = try await body() } catch { return error as? SecretStoreError }
    return nil
}

extension SecretStoreError {
    /// The case's name.
    var kind: String { Mirror(reflecting: self).children.first?.label ?? "readOnly" }
}

func r2Set(_ bucket: String, secret: String = "hunter2") -> R2Credentials {
    R2Credentials(accountId: "acc", accessKeyId: "key", secretAccessKey: secret, bucketName: bucket)
}
