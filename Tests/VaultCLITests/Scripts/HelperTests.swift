import TestSupport
import Testing
import VaultSystem
import VaultText

@Suite struct HelperTests {
    let box: Sandbox

    init() throws {
        box = try Sandbox.withVault()
        box.variables["VAULT_FILE"] = box.vaultPath
        try box.shell("ln -s vault ../bin/git-credential-vault; ln -s vault ../bin/docker-credential-vault").succeed()
    }

    private func git(_ action: String, _ lines: String..., helper: String = "vault") throws -> Outcome {
        try box.run(
            ["git", "-c", "credential.helper=" + helper, "credential", action],
            input: Bytes((lines.joined(separator: "\n") + "\n\n").utf8), with: ["GIT_TERMINAL_PROMPT": "0"])
    }

    private func docker(_ action: String, _ input: String = "") throws -> Outcome {
        try box.run(["docker-credential-vault", action], input: Bytes(input.utf8))
    }

    @Test(arguments: ["vault", "!vault helper git"]) func gitStoresFillsAndErases(helper: String) throws {
        let (url, password) = ("url=https://example.com", "password= it's \"$x\" `a` \\ #=пароль")
        try git("approve", url, "username=ci", password, helper: helper).succeed()
        #expect(try git("fill", url, helper: helper).lines.suffix(2) == ["username=ci", password])
        #expect(try git("fill", "url=http://example.com", helper: helper).status != 0)
        try git("reject", url, "username=ci", "password=an older one", helper: helper).succeed()
        #expect(try box.vault("ls").lines == ["git/example.com"])
        try git("reject", url, "username=ci", password, helper: helper).succeed()
        #expect(try box.vault("ls").lines.isEmpty)
    }

    @Test func gitKeepsUsersApartAndWritesOnlyChanges() throws {
        let url = "url=https://example.com:8443"
        try git("approve", url, "username=ci", "password=one").succeed()
        try git("approve", url, "username=deploy", "password=two").succeed()
        try git("approve", url, "username=deploy", "password=three").succeed()
        let before = try box.read("secrets.vault")
        try git("approve", url, "username=ci", "password=one").succeed()
        #expect(try box.read("secrets.vault") == before)
        #expect(try git("fill", url, "username=ci").lines.last == "password=one")
        #expect(try git("fill", url, "username=deploy").lines.last == "password=three")
        #expect(try git("fill", url, "username=other").status != 0)
        #expect(try box.vault("helper", "git", "later-operation").status == 0)
    }

    @Test func oneRepositorysRefusalLeavesTheHostsLogin() throws {
        let login = "protocol=https\nhost=example.com\nusername=ci\npassword="
        try box.vault("helper", "git", "store", input: login + "wide\n").succeed()
        try box.vault("helper", "git", "erase", input: login + "wide\npath=team/app.git\n").succeed()
        try box.vault("helper", "git", "store", input: login + "own\npath=team/app.git\n").succeed()
        #expect(try box.vault("ls").lines == ["git/example.com", "git/example.com/team/app.git"])
        try box.vault("helper", "git", "erase", input: login + "own\npath=team/app.git\n").succeed()
        #expect(try box.vault("ls").lines == ["git/example.com"])
    }

    @Test func anOlderGitsApprovalKeepsTheRefreshTokenAndTheExpiry() throws {
        let login = "protocol=https\nhost=example.com\nusername=ci\npassword="
        let extras = ["oauth_refresh_token=again", "password_expiry_utc=4000000000"]
        try box.vault("helper", "git", "store", input: login + "one\n" + extras.joined(separator: "\n")).succeed()
        try box.vault("helper", "git", "store", input: login + "one\n").succeed()
        #expect(try box.vault("helper", "git", "get", input: login).lines == ["username=ci", "password=one"] + extras)
        try box.vault("helper", "git", "store", input: login + "two\n").succeed()
        #expect(try box.vault("helper", "git", "get", input: login).lines == ["username=ci", "password=two"])
    }

    @Test func dockerFindsARegistryHoweverItIsSpelled() throws {
        try docker("store", #"{"ServerURL":"https://example.com/v1/","Username":"ci","Secret":"one"}"#).succeed()
        #expect(try docker("get", "example.com").json([String: String].self)["Secret"] == "one")
        for other in ["http://example.com", "example.com:5000", "example.com/team"] {
            #expect(try docker("get", other).status == 1)
        }
        try docker("store", #"{"ServerURL":"example.com","Username":"ci","Secret":"two"}"#).succeed()
        #expect(try docker("get", "https://example.com/v1/").json([String: String].self)["Secret"] == "two")
        try docker("erase", "example.com").succeed()
        #expect(try box.vault("ls").lines.isEmpty)
    }

    @Test func withoutAVaultDockerFindsNothingAndStoresNothing() throws {
        try box.shell("rm secrets.vault").succeed()
        let miss = try docker("get", "example.com")
        #expect(miss.status == 1 && miss.text == "credentials not found in native keychain\n" && miss.errors == "")
        #expect(try docker("list").json([String: String].self).isEmpty)
        #expect(
            try docker("store", #"{"ServerURL":"example.com","Username":"ci","Secret":"one"}"#).errors.contains(
                "no vault"))
    }

    @Test func dockerStoresListsGetsAndErases() throws {
        let address = "https://index.docker.io/v1/"
        try docker("store", #"{"ServerURL":"\#(address)","Username":"ci","Secret":"a\"\\\n\u00e9"}"#).succeed()
        #expect(try docker("list").json([String: String].self) == [address: "ci"])
        let login = try docker("get", address + "\n").json([String: String].self)
        #expect(login == ["ServerURL": address, "Username": "ci", "Secret": "a\"\\\né"])
        try docker("erase", address).succeed()
        let miss = try docker("get", address)
        #expect(miss.status == 1 && miss.text == "credentials not found in native keychain\n")
        #expect(try docker("store", #"{"Secret":"cut"#).status == 8)
        #expect(try docker("get").status == 8)
    }

    @Test func awsGetsTheSet() throws {
        try box.addMediaSet()
        try box.put("plain", "x")
        let answer = try box.vault("helper", "aws", "r2/media").json(AWSAnswer.self)
        #expect(answer == AWSAnswer(version: 1, keyId: ScriptSamples.keyId, secret: ScriptSamples.secret))
        #expect(try box.vault("helper", "aws", "plain").status == 8)
    }

    @Test func dockersLinkFollowsTheInstalledName() throws {
        let help = try box.shell("ln -s \"$(command -v vault)\" r2vault; ./r2vault help helper docker").succeed()
        #expect(help.text.contains("command -v r2vault"))
        #expect(try box.shell("./r2vault help remote set").text.contains("that `r2vault sync` uses"))
    }
}

struct AWSAnswer: Decodable, Equatable {
    enum CodingKeys: String, CodingKey {
        case version = "Version"
        case keyId = "AccessKeyId"
        case secret = "SecretAccessKey"
        case token = "SessionToken"
        case expiration = "Expiration"
    }

    let version: Int
    let keyId: String
    let secret: String
    var token: String?
    var expiration: String?
}
