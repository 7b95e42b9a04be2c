import Testing
import VaultBroker
import VaultRemote
import VaultText

@Suite struct BucketRuleTests {
    @Test func aRequestIsSignedAgainOnlyUnderTheStandIn() throws {
        let forwarding = try Broker().store(.get, "/media/in/a%20b")
        #expect(forwarding.target == "/media/in/a%20b" && forwarding.endpoint.host == "store.test")
        #expect(forwarding.headers.contains { $0.value.contains("Credential=real-id/") })
        #expect(try refusal { try Broker().store(.get, "/media/in/a", secret: "guess") } == 403)
        #expect(try refusal { try Broker(expiry: Broker.now).store(.get, "/media/in/a") } == 403)
    }

    @Test(arguments: [
        "/", "/other/in/a", "/media2/in/a", "//media/in/a", "/media/in", "/media/out/a", "/media//in/a",
        "/media/in/../a",
        "/media/in%2f..%2fa", "/media/in/..%5ca", "/media/in/%2e%2e", "/media/in/.", "/minio/admin/v3/info", "/media",
    ])
    func aPathOutsideTheGrantIsRefused(path: String) throws {
        for method in [HTTPMethod.get, .put, .delete] {
            #expect(try refusal { try Broker().store(method, path) } == 403)
        }
    }

    @Test(arguments: ["/media//", "/media/%20", "/media/.", "/media/"])
    func noKeyStandsForTheBucket(path: String) throws {
        #expect(try refusal { try Broker(prefixes: []).store(.delete, path) } == 403)
    }

    @Test func aListingStaysUnderThePath() throws {
        for (prefix, status) in [("in/", nil), ("in/.", nil), ("in", 403), ("", 403), ("in/../", 403)] {
            for kind in ["list-type", "versions", "uploads"] {
                #expect(
                    try refusal { try Broker().store(.get, "/media", query: [(kind, ""), ("prefix", prefix)]) }
                        == status)
            }
        }
        #expect(try refusal { try Broker().store(.get, "/media", query: [("prefix", "in/"), ("prefix", "")]) } == 400)
    }

    @Test(
        arguments: [
            ("media/in/a", nil), ("/media/in%2Fa?versionId=1", nil), ("media/out/a", 403), ("other/in/a", 403),
            ("media/in/../out/a", 403), ("media/in/a?b", 400), ("arn:aws:s3:::media/in/a", 403), ("", 403),
        ] as [(String, Int?)])
    func aCopysSourceIsHeldToo(source: String, status: Int?) throws {
        #expect(
            try refusal { try Broker().store(.put, "/media/in/b", headers: [("x-amz-copy-source", source)]) } == status)
    }

    @Test(
        arguments: [
            ("<Object><Key>in/a&amp;&#x62;</Key><VersionId>1</VersionId></Object><Quiet>true</Quiet>", nil),
            ("<Object><Key>in/a</Key></Object><Object><Key>out/a</Key></Object>", 403),
            ("<Object><Key>in/&#46;&#46;/a</Key></Object>", 403), ("<Object><Key> in/a</Key></Object>", 403),
            ("<Object><Key>in/a</Key><Key>out/a</Key></Object>", 400),
            ("<Object><Key>in/<!-- -->a</Key></Object>", 400),
            ("<Object><Key><![CDATA[out/a]]></Key></Object>", 400), ("<Object><Key>in/&own;</Key></Object>", 400),
            ("<Object><s:Key>out/a</s:Key></Object>", 400), ("</Delete><Delete>", 400),
        ] as [(String, Int?)])
    func eachKeyOfABatchDeleteIsHeldToo(objects: String, status: Int?) throws {
        let check = try #require(try Broker().store(.post, "/media", query: [("delete", "")]).bodyCheck)
        #expect(try refusal { try check(Bytes("<?xml version='1.0'?><Delete>\(objects)</Delete>".utf8)) } == status)
    }

    @Test(arguments: Grant.Permission.allCases)
    func theScopeDecides(scope: Grant.Permission) throws {
        let broker = try Broker(scope: scope, prefixes: [])
        let (writes, administers) = (scope.rawValue.hasSuffix("write"), scope.rawValue.hasPrefix("admin"))
        func allows(_ method: HTTPMethod, _ path: String, _ parameter: String? = nil, header: String? = nil) throws
            -> Bool
        {
            let (query, headers) = (parameter.map { [($0, "")] } ?? [], header.map { [($0, "public-read")] } ?? [])
            return try refusal { try broker.store(method, path, query: query, headers: headers) } == nil
        }
        #expect(try allows(.get, "/media/a") && allows(.get, "/media") && allows(.head, "/media"))
        #expect(
            try [allows(.put, "/media/a"), allows(.post, "/media/a", "uploads"), allows(.post, "/media", "delete")] == [
                writes, writes, writes,
            ])
        #expect(try allows(.get, "/media", "policy") == administers)
        for isAllowed in try [
            allows(.put, "/media", "cors"), allows(.put, "/media/a", "acl"),
            allows(.put, "/media/a", header: "x-amz-acl"),
        ] {
            #expect(isAllowed == (writes && administers))
        }
        #expect(try !allows(.get, "/") && !allows(.put, "/media/a", header: "x-amz-meta-snowball-auto-extract"))
    }
}
