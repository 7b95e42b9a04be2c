import Foundation
import Testing
import VaultKit

struct SecretReportTests {
    @Test func rendersTextAndJSONWithoutValues() throws {
        let store = InMemorySecretStore(namespace: "app")
        let token = SecretKey<Token>("token", owner: "platform", description: "Signs \"in\"\nto the API")
        try store.set(Token(value: "hunter2"), for: token)
        let report = try SecretCatalog(token, SecretKey<Data>("pin", policy: .protected)).report(for: store)
        let table = """
            NAME       TYPE   OWNER     POLICY     PRESENT  DESCRIPTION
            app/pin    Data   -         protected  no       -
            app/token  Token  platform  shared     yes      Signs "in" to the API

            """
        #expect(report.text == table)

        struct Row: Decodable, Equatable {
            let name: String
            let type: String
            let policy: String
            let owner: String?
            let description: String?
            let present: Bool
        }
        let expected = [
            Row(name: "app/pin", type: "Data", policy: "protected", owner: nil, description: nil, present: false),
            Row(
                name: "app/token", type: "Token", policy: "shared", owner: "platform", description: token.description,
                present: true),
        ]
        #expect(try JSONDecoder().decode([Row].self, from: Data(report.json.utf8)) == expected)
        #expect(!report.json.contains("hunter2"))
    }
}
