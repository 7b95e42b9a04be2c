import Testing
import VaultCore
import VaultRemote
import VaultSystem
import VaultText

/// The worked examples of Amazon S3's API reference.
struct SigningTests {
    let time = Timestamp(seconds: 1_369_353_600)
    let keys = ["accessKeyId": "AKIAIOSFODNN7EXAMPLE", "secretAccessKey": "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY"]

    func signature(
        _ method: HTTPMethod, _ path: String, query: [HTTPField] = [], headers: [HTTPField] = [], body: String = ""
    ) throws -> String {
        var request = HTTPRequest(method, try Endpoint("examplebucket.s3.amazonaws.com"), path: path)
        (request.query, request.headers, request.body) = (query, headers, Bytes(body.utf8))
        let signed = try SigV4(makeSet(.s3, keys)).signed(request, at: time)
        return String(try #require(signed.headers.last).value.suffix(64))
    }

    @Test func headersMatchThePublishedExamples() throws {
        let get = try signature(.get, "/test.txt", headers: [("range", "bytes=0-9")])
        #expect(get == "f0e8bdb87c964420e857bd35b5d6ed310bd44f0170aba48dd91039c6036bdb41")
        let headers = [("x-amz-storage-class", "REDUCED_REDUNDANCY"), ("date", "Fri, 24 May 2013 00:00:00 GMT")]
        let put = try signature(.put, "/test%24file.text", headers: headers, body: "Welcome to Amazon S3.")
        #expect(put == "98ad721746da40c64f1a55b78f14c238d841ea1380cd77a1b5971af0ece108bd")
        let lifecycle = try signature(.get, "/", query: [("lifecycle", "")])
        #expect(lifecycle == "fea454ca298b7da1c68078a5d1bdbfbbe0d65c699e0f91ac7a200a0136783543")
        let list = try signature(.get, "/", query: [("prefix", "J"), ("max-keys", "2")])
        #expect(list == "34b48302e7b5fa45bde8084f4b7868a86f0a534bc59db6670ed5711ef69dc6f7")
    }

    @Test func presignedURLMatchesThePublishedExample() throws {
        let request = HTTPRequest(.get, try Endpoint("examplebucket.s3.amazonaws.com"), path: "/test.txt")
        let url = try SigV4(makeSet(.s3, keys)).presigned(request, seconds: 86400, at: time)
        let expected = """
            https://examplebucket.s3.amazonaws.com/test.txt?X-Amz-Algorithm=AWS4-HMAC-SHA256\
            &X-Amz-Credential=AKIAIOSFODNN7EXAMPLE%2F20130524%2Fus-east-1%2Fs3%2Faws4_request\
            &X-Amz-Date=20130524T000000Z&X-Amz-Expires=86400&X-Amz-SignedHeaders=host\
            &X-Amz-Signature=aeeed9bbccd4d02ee5c0109b86d86835f995330da4c265957d157751f604d404
            """
        #expect(url == expected)
    }

    func url(_ kind: Kind, _ fields: [String: String], key: String = "k", seconds: Int64 = 60) throws -> String {
        try Bucket(makeSet(kind, fields)).presignedURL(.get, key: Bytes(key.utf8), seconds: seconds, at: time)
    }

    @Test func addressesFollowTheSet() throws {
        let r2 = try url(.r2, ["accountId": "a1", "jurisdiction": "eu", "bucketName": "media"], key: "a b/c+%é")
        #expect(r2.hasPrefix("https://a1.eu.r2.cloudflarestorage.com/media/a%20b/c%2B%25%C3%A9?"))
        let aws = try url(.s3, ["region": "eu-west-1", "bucketName": "media", "sessionToken": "a+b="])
        #expect(aws.hasPrefix("https://media.s3.eu-west-1.amazonaws.com/k?"))
        #expect(aws.contains("&X-Amz-Security-Token=a%2Bb%3D&"))
        let dotted = try url(.s3, ["bucketName": "a.b"])
        #expect(dotted.hasPrefix("https://s3.us-east-1.amazonaws.com/a.b/k?"))
        let nested = try url(.s3, ["endpoint": "HTTP://LocalHost:80/s3/", "bucketName": "media"])
        #expect(nested.hasPrefix("http://localhost/s3/media/k?"))
    }

    @Test func whatCannotBeSentIsRefused() {
        let cases: [([String: String], Unusable)] = [
            (["accountId": "a/b"], .account), (["accountId": String(repeating: "5e", count: 32)], .endpoint),
            (["bucketName": "a/b"], .bucket), (["bucketName": ".."], .bucket), (["bucketName": ""], .noBucket),
            (["accessKeyId": "a\nb"], .field("accessKeyId")), (["sessionToken": "a\r\nb"], .field("sessionToken")),
            (["secretAccessKey": ""], .field("secretAccessKey")),
        ]
        let good = ["accountId": "a1", "bucketName": "media"]
        for (fields, reason) in cases {
            let error = failure { try url(.r2, good.merging(fields) { $1 }) }
            #expect(error == .unusable(reason))
        }
        #expect(failure { try url(.s3, ["region": "a/b"]) } == .unusable(.region))
        let others = [
            failure { try url(.r2, good, key: "") }, failure { try url(.r2, good, seconds: 0) },
            failure { try url(.r2, good, seconds: 604_801) }, failure { try url(.r2, good, seconds: 604_800) },
            failure { try url(.s3, ["region": "auto"]) },
        ]
        let expected: [Unusable?] = [.objectKey, .lifetime, .lifetime, nil, .noEndpoint]
        #expect(others == expected.map { $0.map(RemoteError.unusable) })
    }

    @Test(arguments: [
        "", "ftp://a", "http://", "http://user@a", "http://a?b", "http://a/#b", "http://a b", "http://a:0",
        "http://a:+1",
        "http://a:65536", "http://a..b", "http://[::1", "http://a\\b", "http://{a,b}", "http://a/\"", "http://é",
    ])
    func malformedEndpointsAreRefused(text: String) {
        #expect(failure { try Endpoint(text) } == .unusable(.endpoint))
    }

    @Test func onlyPlainHTTPBeyondLoopbackIsExposed() throws {
        for text in ["http://127.0.0.1:9000", "http://127.9.9.9", "http://localhost", "http://[::1]:1", "a.example"] {
            #expect(try !Endpoint(text).isExposed)
        }
        for text in ["http://127.0.0.1.example", "http://127.a.b.example", "http://localhost.example", "http://[::2]"] {
            #expect(try Endpoint(text).isExposed)
        }
    }

    @Test func locationsNameABucketAndAFile() throws {
        let location = try ObjectLocation("s3://media/team/é %20.vault")
        #expect([location.bucket, location.key] == ["media", "team/é %20.vault"])
        for text in ["media/k", "s3://media", "s3://media/", "s3:///k", "s3://m/a//b", "s3://m/../k", "s3://m/a\nb"] {
            #expect(failure { try ObjectLocation(text) } == .unusable(.location))
        }
    }

    @Test func variablesGiveASet() throws {
        var values = ["AWS_ACCESS_KEY_ID": "key", "AWS_ENDPOINT_URL": "http://a", "AWS_ENDPOINT_URL_S3": "http://b"]
        #expect(CredentialSet(variables: Variables(values)) == nil)
        values["AWS_SECRET_ACCESS_KEY"] = "secret"
        values["AWS_DEFAULT_REGION"] = "auto"
        let set = try #require(CredentialSet(variables: Variables(values)))
        #expect(set.endpoint == "http://b")
        #expect(set.region == "auto")
    }
}
