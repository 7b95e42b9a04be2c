import Testing
import VaultCore
import VaultText

@testable import VaultMigration

struct SeveralFilesTests {
    private static let credentials = "[default]\naws_access_key_id = k\naws_secret_access_key = s"
    private static let config = "[default]\nregion = eu-west-1\n[profile sso]\nsso_region = x\n"

    @Test func aProfileIsJoinedAcrossFiles() throws {
        let result = try Import(files: ["credentials": Self.credentials, "config": Self.config])
        #expect(result.fields("default") == ["accessKeyId": "k", "secretAccessKey": "s", "region": "eu-west-1"])
        #expect(result.warnings == ["config: line 3: skipped 'sso', which has no key"])
    }

    @Test func filesJoinedWithoutALineEndAreNoticed() throws {
        #expect(failure { try Import(Self.credentials + Self.config) } == ImportError(.joinedFiles, line: 3))
        #expect(try Import(Self.credentials + "[work]\nregion = x").warns("line 3", "another file"))
    }

    @Test func aNameInTwoFilesMustAgree() throws {
        #expect(try Import(files: ["a": "A=1\nB=2", "b": #"{"A": "1", "C": "3"}"#]).names == ["A", "B", "C"])
        let error = failure { try Import(files: ["a": "A=1", "b": "\nA=2"]) }
        #expect(error?.source == "b" && error?.description == "line 2: 'A' is also in a, with other content")
        #expect(try Import(files: ["a": "name,password\nx,1", "b": "name,password\nx,2"]).names == ["x", "x-2"])
    }

    @Test func eachFileMustHoldSomething() {
        #expect(failure { try Import(files: ["a": "A=1", "b": "{}"]) }?.source == "b")
    }

    @Test func aNestedEndpointMakesAnR2Set() throws {
        let result = try Import(sample: "aws-nested-endpoint.ini")
        #expect(result.content("photos")?.kind == .r2)
        #expect(result.fields("photos").keys.sorted() == ["accessKeyId", "accountId", "secretAccessKey"])
    }

    @Test func aSettingThatRcloneWillNotGetIsNamed() throws {
        let text = try sample("rclone-settings.conf").asText + "env_auth = false\n"
        #expect(try Import(text).warnings.isEmpty)
        #expect(try Import(text + "shared_credentials_file = x\n").warns("shared_credentials_file"))
    }
}
