import TestSupport
import Testing
import VaultCore
import VaultCrypto
import VaultSystem
import VaultText

/// With `--ttl`, `--scope` or `--path`, no route leads to the parent's secret or API token.
@Suite struct ParentSecretTests {
    let box: Sandbox

    init() throws {
        box = try Sandbox.withVault()
        try box.addMediaSet()
        box.variables["OLD_URL"] = "s3://key:\(ScriptSamples.secret)@host"
        box.variables["CLOUDFLARE_API_TOKEN"] = ScriptSamples.apiToken
    }

    private func holdsParent(_ outcome: Outcome) -> Bool {
        [ScriptSamples.secret, ScriptSamples.apiToken].contains { (outcome.text + outcome.errors).contains($0) }
    }

    @Test(arguments: ["--ttl 5m", "--scope object-read-write", "--path logs/"])
    func everyRouteGivesTheSameTemporarySecret(option: String) throws {
        try box.write("a.env", "FROM_FILE=vault://r2/media:secretAccessKey")
        let routes = "r2/ r2/media:secretAccessKey NAMED=r2/media:secretAccessKey --env-file a.env"
        let script = "env -0; printf COPY=; cat $F"
        let outcome = try box.shell(
            "vault run \(option) \(routes) --file F=r2/media:secretAccessKey -- sh -c '\(script)'")
        #expect(!holdsParent(outcome))
        let variables = try outcome.environment()
        let token = try #require(variables["AWS_SESSION_TOKEN"].flatMap { Base64.decode($0) })
        let secret = Bytes(Hex.encode(Hash.sha256(Bytes(token.dropFirst(4)))).utf8)
        for name in ["AWS_SECRET_ACCESS_KEY", "MEDIA_SECRETACCESSKEY", "NAMED", "FROM_FILE", "COPY"] {
            #expect(variables[name] == secret, "\(name)")
        }
    }

    /// This `docker` prints the variables that the real one would copy into the container.
    @Test func theManualsContainerGetsOnlyTemporaryCredentials() throws {
        let page = try box.text(Project.root + "/docs/ci.md")
        let recipe = try #require(page.firstMatch(of: /vault run r2\/media .* docker run [^`]*/)).output
        try box.installScript("docker", #"for word; do case $word in AWS_*) printenv $word || exit ;; esac; done"#)
        let outcome = try box.shell(String(recipe)).succeed()
        #expect(outcome.lines.count == 5 && !holdsParent(outcome))
    }

    @Test(arguments: ["T=r2/media:apiToken", "copy", "--file F=copy", "--env-file literal.env"])
    func aSelectedCopyIsRefused(route: String) throws {
        try box.put("copy", "key=" + ScriptSamples.secret)
        try box.write("literal.env", "T=" + ScriptSamples.apiToken)
        let outcome = try box.shell("vault run --ttl 5m r2/media \(route) -- env")
        #expect(outcome.status == 8 && !holdsParent(outcome))
    }

    @Test func envLeavesNoParentInTheShell() throws {
        let outcome = try box.shell("lines=$(vault env r2/media --ttl 5m); echo \"$lines\"; eval \"$lines\"; env")
            .succeed()
        #expect(outcome.text.contains("\nAWS_SESSION_TOKEN=") && !holdsParent(outcome))
        let masks = try box.vault(
            "env", "r2/media", "--ttl", "5m", "--format", "github", with: ["GITHUB_ENV": "github"])
        #expect(masks.status == 0 && !holdsParent(masks))
        #expect(try box.text("github").contains("OLD_URL<<"))
        #expect(try !box.text("github").contains(ScriptSamples.secret))
    }

    @Test func awsGetsATokenAndItsExpiration() throws {
        let outcome = try box.vault("helper", "aws", "r2/media", "--ttl", "2h")
        let answer = try outcome.json(AWSAnswer.self)
        #expect(answer.token != nil && !holdsParent(outcome))
        let expiration = try #require(answer.expiration.flatMap(Timestamp.init(iso:)))
        #expect(expiration > Timestamp.now().adding(seconds: 3600))
    }
}
