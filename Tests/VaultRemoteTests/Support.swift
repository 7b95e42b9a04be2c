import TestSupport
import Testing
import VaultCore
import VaultRemote
import VaultSystem
import VaultText

func makeSet(_ kind: Kind, _ fields: [String: String]) throws -> CredentialSet {
    let keys = ["accessKeyId": "key", "secretAccessKey": "secret"].merging(fields) { $1 }
    return try #require(CredentialSet(Content(kind: kind, fields: keys.map { Field($0.key, Bytes($0.value.utf8)) })))
}

/// The error that `body` throws, if any.
func failure<Value>(_ body: () throws -> Value) -> RemoteError? {
    do {
        _ = try body()
        return nil
    } catch {
        if !(error is RemoteError) { Issue.record(error) }
        return error as? RemoteError
    }
}

extension StandInStore {
    func client(_ changes: [String: String?] = [:], backoff: Backoff = Backoff { _ in }) throws -> S3Client {
        let set = try #require(CredentialSet(credentials(changes)))
        return S3Client(try Bucket(set), transport: Curl(variables: .process), backoff: backoff)
    }
}
