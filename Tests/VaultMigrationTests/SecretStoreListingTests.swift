import Testing
import VaultCore
import VaultText

@testable import VaultMigration

struct SecretStoreListingTests {
    private static func secret(_ name: String, in namespace: String = "a") -> String {
        #"{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "\#(name)", "namespace": "\#(namespace)"}, "#
            + #""data": {"k": "/wA=", "both": "eA=="}, "stringData": {"both": "y"}}"#
    }

    private static func list(_ items: String...) -> String {
        #"{"apiVersion": "v1", "kind": "List", "items": [\#(items.joined(separator: ","))]}"#
    }

    @Test func kubernetesSecrets() throws {
        let lone = try Import(Self.secret("db"))
        #expect(lone.entries.map { $0.content["value"] } == [[0xff, 0], "y".data] && lone.names == ["k", "both"])
        #expect(try Import(Self.secret("db").replacing("stringData", with: "stringdata")).warns("skipped a key"))
        let mixed = try Import(Self.list(Self.secret("db"), #"{"kind": "ConfigMap"}"#))
        #expect(mixed.names == ["db/k", "db/both"] && mixed.warns("ConfigMap"))
        #expect(try Import(Self.list(Self.secret("db"), Self.secret("db", in: "b"))).names.last == "b/db/both")
        #expect(failure { try Import(Self.secret("db").replacing("/wA=", with: "plain!")) }?.line == 1)
    }

    @Test(arguments: [
        #"{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": {"a": "1"}}"#, list(),
        #"{"Parameters": [], "InvalidParameters": ["/a"]}"#,
        #"{"request_id": "r", "lease_duration": 0, "data": {"current_version": 1, "versions": {}}}"#,
    ])
    func anAnswerWithoutSecretsIsRefused(text: String) {
        #expect(failure { try Import(text) }?.description.contains("holds no") == true)
    }

    @Test(arguments: [
        #"{"name": "projects/1/secrets/db/versions/2", "payload": {"data": "cA=="}}"#,
        #"{"attributes": {"enabled": true}, "contentType": null, "id": "i", "name": "db", "tags": {}, "value": "p"}"#,
    ])
    func oneSecretOfGoogleOrAzure(text: String) throws {
        let result = try Import(text)
        #expect(result.names == ["db"] && result.fields("db") == ["value": "p"] && result.warnings.isEmpty)
    }

    @Test func awsParametersAndSecrets() throws {
        let item = #"{"Name": "/app/db", "Type": "SecureString", "Value": "p", "Version": 3}"#
        for text in [#"{"Parameters": [\#(item)], "InvalidParameters": []}"#, #"{"Parameter": \#(item)}"#, "[\(item)]"]
        {
            let result = try Import(text)
            #expect(result.entries.map(\.content) == [Content(value: "p".data)] && result.names == ["app/db"])
            #expect(result.warnings.isEmpty)
        }
        #expect(try Import(#"{"Parameters": [\#(item)], "NextToken": "t"}"#).warns("one page"))
        #expect(try Import(#"{"ARN": "arn:aws:x", "Name": "db", "SecretString": "p"}"#).values == ["db": "p"])
        let described = #"{"Parameters": [{"Name": "a", "Type": "String"}]}"#
        #expect(failure { try Import(described) }?.cause == .listingWithoutValues)
    }

    @Test(arguments: [#"{"a": "1"}"#, #"{"data": {"a": "1"}, "metadata": {"version": 2}}"#])
    func hashiCorpVault(data: String) throws {
        let result = try Import(#"{"request_id": "r", "lease_duration": 0, "data": \#(data), "warnings": null}"#)
        #expect(result.values == ["a": "1"] && result.warnings.isEmpty)
        #expect(failure { try Import(#"{"data": {"data": null, "metadata": {"version": 2}}}"#) } != nil)
    }
}
