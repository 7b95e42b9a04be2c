import TestSupport
import Testing
import VaultSystem

@Suite(.enabled(if: Project.runsInterop), .serialized)
struct MinIOClientInteropTests {
    let minio: MinIO
    let box: Sandbox

    init() throws {
        (minio, box) = try (MinIO(), Sandbox.withVault())
        try box.addSet(at: minio.endpoint, ["--check"]).succeed()
        try box.write("up", "some content")
    }

    /// An older aws CLI ignores the endpoint that it is given, and would leave loopback.
    func requireRecentAWS() throws {
        let version = try box.run(["aws", "--version"]).succeed().text.split { !$0.isNumber }.compactMap { Int($0) }
        try #require(!version.lexicographicallyPrecedes([2, 13]), "these tests need aws CLI 2.13 or later")
    }

    @Test func awsAndRcloneNeedOnlyRun() throws {
        try requireRecentAWS()
        let script = """
            vault run r2/media -- aws s3 cp up s3://media/by-aws
            vault run r2/media -- rclone copyto up r2:media/by-rclone
            vault run r2/media -- rclone copyto r2:media/by-aws one
            vault run r2/media -- aws s3 cp s3://media/by-rclone two
            """
        try box.shell(script).succeed()
        #expect(try [box.text("one"), box.text("two")] == ["some content", "some content"])
    }

    @Test func awsTakesTheKeyFromCredentialProcess() throws {
        try requireRecentAWS()
        let profile = """
            [profile media]
            credential_process = vault helper aws r2/media
            endpoint_url = \(minio.endpoint)
            region = auto
            """
        try box.write(box.home + "/.aws/config", profile)
        try box.shell("aws --profile media s3 cp up s3://media/k; aws --profile media s3 cp s3://media/k down")
            .succeed()
        #expect(try box.text("down") == "some content")
    }

    func presign(_ key: String, _ method: String = "GET", ttl: String = "1h") throws -> String {
        try box.vault("r2", "presign", "r2/media", key, "--method", method, "--ttl", ttl).succeed().lines[0]
    }

    /// The HTTP status. The body goes to `down`.
    func curl(_ arguments: String...) throws -> String {
        try box.run(["curl", "-sS", "-o", "down", "-w", "%{http_code}"] + arguments).succeed().text
    }

    @Test func presignedURLsWorkWithPlainCurl() throws {
        for key in ["plain", "a b/c+d%20e", "é/日本語 ?#&=[]'\"~*.txt"] {
            #expect(try curl("-T", "up", presign(key, "PUT")) == "200")
            #expect(try curl(presign(key)) == "200")
            #expect(try box.text("down") == "some content")
            #expect(try curl("-I", presign(key, "HEAD")) == "200")
        }
        #expect(try minio.request("GET", "/media").succeed().text.contains("<Key>a b/c+d%20e</Key>"))
        #expect(try curl("-X", "DELETE", presign("plain", "DELETE")) == "204")
        #expect(try curl(presign("plain")) == "404")
    }

    @Test func anAlteredOrExpiredURLIsRefused() throws {
        #expect(try curl("-T", "up", presign("one", "PUT")) == "200")
        let url = try presign("one")
        #expect(try curl(url.replacing("/one?", with: "/two?")) == "403")
        #expect(try curl(url.replacing("Expires=3600", with: "Expires=7200")) == "403")
        #expect(try curl("-T", "up", url) == "403")
        let brief = try presign("one", ttl: "1s")
        try box.waitUntil("the URL expires") { try curl(brief) == "403" }
        #expect(try box.text("down").contains("expired"))
    }

    @Test func theCheckNamesTheWrongFieldAndABadKeyChangesNothing() throws {
        let other = String(repeating: "0f", count: 16)
        try box.addSet("secret", at: minio.endpoint, secret: other + other).succeed()
        try box.addSet("key", at: minio.endpoint, keyId: other).succeed()
        try box.addSet("bucket", at: minio.endpoint, bucket: "other").succeed()
        try box.addSet("admin", at: minio.endpoint, bucket: "").succeed()
        let outcome = try box.vault("r2", "check")
        #expect(outcome.status == 9)
        for line in [
            "'secret': wrong secret", "'key': unknown key", "'bucket': no such bucket", "admin: ok", "media: ok",
        ] {
            #expect(outcome.errors.contains(line))
        }
        let before = try box.read("secrets.vault")
        #expect(try box.vault("set", "r2/media", "--check", input: other + other).status == 9)
        #expect(try box.vaultIs(before))
    }

    @Test func pyJWTVerifiesATemporaryCredential() throws {
        let script = """
            import base64, hashlib, json, os, sys, jwt
            made = json.load(sys.stdin)
            mark, token = base64.b64decode(made["sessionToken"], validate=True).split(b"/", 1)
            claims = jwt.decode(token, os.environ["PARENT"], algorithms=["HS256"], audience=sys.argv[1])
            print(mark.decode(), hashlib.sha256(token).hexdigest() == made["secretAccessKey"])
            print(claims.pop("exp") - claims.pop("iat"), claims.pop("aud"), claims.pop("sub"), claims.pop("iss"))
            print(json.dumps(claims, sort_keys=True))
            """
        let made = try box.vault("r2", "temp", "r2/media", "--ttl", "15m", "--path", "a/", "--path", "b/").succeed()
        let host = String(minio.endpoint.dropFirst("http://".count))
        let seen = try box.run(
            ["python3", "-c", script, host], input: made.output, with: ["PARENT": StandInStore.secret])
        let expected = [
            "jwt True", "900 \(host) \(StandInStore.accountId) \(StandInStore.keyId)",
            #"{"bucket": "media", "paths": {"objectPaths": [], "prefixPaths": ["a/", "b/"]}, "scope": "object-read-only"}"#,
        ]
        #expect(try seen.succeed().lines == expected)
    }
}
