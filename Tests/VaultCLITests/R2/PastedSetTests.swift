import TestSupport
import Testing

/// A set comes out right however it was pasted, and whichever way it came in.
struct PastedSetTests {
    private static let account = "0f1e2d3c4b5a69788796a5b4c3d2e1f0"
    private static let host = account + ".r2.cloudflarestorage.com"
    private static let keyId = "11aa22bb33cc44dd55ee66ff77008899"
    private static let secret = String(repeating: "0123456789abcdef", count: 4)
    private static let publicURL = "https://pub-\(account).r2.dev"

    let box: Sandbox

    init() throws { box = try Sandbox.withVault() }

    /// An export keeps its fields exactly, so it stands for a set that an earlier release stored.
    private func export(kind: String, _ fields: String) -> String {
        """
        {"format": "vault-export", "version": 1, "entries": [{"name": "s", "kind": "\(kind)", "fields":
        {"accessKeyId": "\(Self.keyId)", "secretAccessKey": "\(Self.secret)", \(fields)}}]}
        """
    }

    private func profile(_ endpoint: String) -> String {
        "[s]\naws_access_key_id = \(Self.keyId)\naws_secret_access_key = \(Self.secret)\n"
            + "endpoint_url = \(endpoint)\nregion = eu-west-1\n"
    }

    private func expectPhotosOnR2() throws {
        #expect(
            try box.vault("r2", "presign", "s", "a.txt").succeed().text.hasPrefix("https://\(Self.host)/photos/a.txt?"))
        let run = try box.shell("vault run s -- printenv AWS_ENDPOINT_URL AWS_REGION R2_BUCKET").succeed()
        #expect(run.lines == ["https://" + Self.host, "auto", "photos"])
        #expect(try ["s:endpoint", "s:region"].map(box.get) == ["https://" + Self.host, "auto"])
    }

    @Test(
        arguments: [
            "https://\(host)/photos", "\(host)/photos/", "HTTP://\(host):443/photos", "https://photos.\(host)",
        ],
        ["add", "add --s3", "profile", "legacy", "stored"])
    func theBucketCountsOnce(endpoint: String, route: String) throws {
        let address = #""accountId": "\#(Self.account)", "endpoint": "\#(endpoint)", "region": "eu-west-1""#
        switch route {
        case "profile": try box.vault("import", "-", input: profile(endpoint)).succeed()
        case "stored": try box.vault("import", "-", input: export(kind: "r2", address)).succeed()
        case "legacy":
            let set = #"{"accessKeyId": "k", "secretAccessKey": "s", "bucketName": "photos", \#(address)}"#
            try box.vault("import", "-", "--name", "s", input: set).succeed()
        default:
            let kind = route == "add" ? ["--r2", "--account-id", Self.account, "--bucket", "photos"] : ["--s3"]
            let rest = ["--access-key-id", Self.keyId, "--endpoint", endpoint, "--region", "eu-west-1"]
            try box.run(["vault", "add", "s"] + kind + rest, input: Array(Self.secret.utf8)).succeed()
        }
        try expectPhotosOnR2()
    }

    @Test(arguments: [("/photos/", "/photos/a.txt"), ("/gateway", "/gateway/photos/a.txt")])
    func soItDoesOnAnotherStore(path: String, expected: String) throws {
        let fields = #""endpoint": "https://store.test\#(path)", "bucketName": "photos""#
        try box.vault("import", "-", input: export(kind: "s3", fields)).succeed()
        #expect(try box.vault("r2", "presign", "s", "a.txt").text.hasPrefix("https://store.test\(expected)?"))
    }

    @Test func aPublicAddressIsRefusedWithoutAnAccount() throws {
        let imported = try box.vault("import", "-", input: profile(Self.publicURL))
        let added = try box.vault("add", "s", "--s3", "--access-key-id", "k", "--endpoint", Self.publicURL, input: "s")
        for outcome in [imported, added] { #expect(outcome.status == 8 && outcome.errors.contains("public address")) }
        try box.vault("import", "-", input: export(kind: "s3", #""endpoint": "\#(Self.publicURL)""#)).succeed()
        #expect(try box.vault("audit").text.contains("public address"))
        #expect(try box.shell("vault run s -- true").status == 8)
    }

    @Test(arguments: [publicURL, "https://pics.example.com/"])
    func withAnAccountItGivesWayToTheRealOne(endpoint: String) throws {
        let fields = #""accountId": "\#(Self.account)", "bucketName": "photos", "customDomain": "pics.example.com""#
        try box.vault("import", "-", input: export(kind: "r2", fields + #", "endpoint": "\#(endpoint)""#)).succeed()
        try expectPhotosOnR2()
        #expect(try box.vault("audit").text.contains("public address"))
    }
}
