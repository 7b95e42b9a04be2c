import Testing
import VaultCore
import VaultCrypto
import VaultRemote
import VaultSystem
import VaultText

struct TemporaryCredentialsTests {
    let fields = ["accountId": "a1", "jurisdiction": "eu", "bucketName": "media", "apiToken": "t", "oldSecret": "o"]

    func make(_ kind: Kind = .r2, _ changes: [String: String] = [:], paths: [String] = []) throws
        -> TemporaryCredentials
    {
        let parent = try makeSet(kind, fields.merging(changes) { $1 })
        let grant = try Grant(seconds: 900, scope: .objectReadWrite, prefixes: paths)
        return try TemporaryCredentials(from: parent.content, grant: grant, at: Timestamp(seconds: 1000))
    }

    @Test func theTokenHoldsTheDocumentedClaims() throws {
        let made = try make(paths: ["a\"/", "b/"])
        let token = try #require(made.content["sessionToken"].flatMap { Base64.decode($0) })
        #expect(token.starts(with: "jwt/".utf8))
        let jwt = Bytes(token.dropFirst(4))
        let parts = jwt.split(separator: UInt8(ascii: ".")).compactMap { Base64.decode(Bytes($0), .urlUnpadded) }
        try #require(parts.count == 3)
        let claims = #"""
            {"bucket":"media","scope":"object-read-write","paths":{"prefixPaths":["a\"/","b/"],"objectPaths":[]},\#
            "sub":"a1","iss":"key","aud":"a1.eu.r2.cloudflarestorage.com","iat":1000,"exp":1900}
            """#
        #expect(String(decoding: parts[1], as: UTF8.self) == claims)
        #expect(parts[2] == Hash.hmacSHA256(jwt.dropLast(44), key: Bytes("secret".utf8)))
        #expect(made.content.text("secretAccessKey") == Hex.encode(Hash.sha256(jwt)))
        #expect(made.expiration.seconds == 1900)
    }

    @Test func noOtherSecretOfTheParentIsKept() throws {
        let names = ["accessKeyId", "accountId", "bucketName", "jurisdiction", "secretAccessKey", "sessionToken"]
        #expect(try make().content.fields.map(\.name) == names)
    }

    @Test func unfitParentsAndGrantsAreRefused() {
        #expect(failure { try make(.s3) } == .unusable(.notR2))
        #expect(failure { try make(.r2, ["sessionToken": "t"]) } == .unusable(.alreadyTemporary))
        #expect(failure { try make(.r2, ["bucketName": ""]) } == .unusable(.noBucket))
        #expect(failure { try make(paths: ["a/", ""]) } == .unusable(.emptyPath))
    }
}
