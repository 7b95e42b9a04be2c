import Foundation
import VaultKit

struct Token: Codable {
    let value: String
}

let store = try SecretStore.open()
print(try store.get(SecretKey<Token>("token", namespace: "app"))?.value ?? "absent")
print(try R2Credentials.loadAll(from: store).map(\.bucketName).joined(separator: " "))
try store.set(Token(value: "from the program"), for: SecretKey("reply", namespace: "app"))
try await AsyncSecretStore.open(namespace: "app").set(Data([0, 255, 10]), for: SecretKey("bytes"))
