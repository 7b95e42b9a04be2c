import TestSupport
import Testing

/// Real clients of the named services. All of it runs in a network namespace that holds only the stand-ins.
@Suite(.enabled(if: Project.runsInterop), .serialized) struct ConfinedClientInteropTests {
    private let box: Sandbox

    init() throws {
        box = try Sandbox.forConfinement()
        let services = [
            "OPENAI_API_KEY": "openai", "ANTHROPIC_API_KEY": "anthropic", "CLOUDFLARE_API_TOKEN": "cloudflare",
            "GITHUB_TOKEN": "github", "NPM_TOKEN": "npm",
        ]
        for (name, service) in services {
            try box.vault("add", "dev/" + name, "--service", service, input: "made-up-for-" + service).succeed()
        }
    }

    private func besideStandIns(_ command: [String]) throws -> Outcome {
        let standIns = ["python3", "-B", Project.root + "/Tests/Services/stand_ins.py", box.root + "/services"]
        return try box.run(["bwrap", "--dev-bind", "/", "/", "--unshare-net"] + standIns + command)
    }

    private func confined(_ script: String, _ options: String...) throws -> Outcome {
        try besideStandIns(Sandbox.confining(script, options))
    }

    /// The stand-in holds the second event back until the client has acted on the first.
    @Test func thePythonSDKsWorkAndEventsPassAsTheyCome() throws {
        let program = """
            import anthropic, cloudflare, openai
            ask = {"model": "made-up", "messages": [{"role": "user", "content": "Hello"}]}
            client = openai.OpenAI()
            for event in client.chat.completions.create(**ask, stream=True):
                print(event.choices[0].delta.content)
                client.models.list()
            print(anthropic.Anthropic().messages.create(**ask, max_tokens=9).content[0].text)
            print(cloudflare.Cloudflare().user.tokens.verify().status)
            """
        try box.write("ask.py", program)
        #expect(try confined("python3 ask.py").succeed().lines == ["first", "key: ***", "Hello back", "active"])
    }

    @Test func gitAndGHWork() throws {
        let script = """
            git clone -q https://github.com/team/project.git; cd project
            head -c 3000000 /dev/urandom >large; git add .; git commit -qm large; git push -q origin HEAD:main
            git clone -q -b main git@github.com:team/project.git ../again; cmp large ../again/large
            git config remote.origin.url
            gh api user --jq .login; gh api 'repos/{owner}/{repo}' --jq .full_name
            """
        #expect(
            try confined(script).succeed().lines == ["https://github.com/team/project.git", "tester", "team/project"])
    }

    @Test func theManualsAgentCanWork() throws {
        try box.shell("vault set dev/ANTHROPIC_API_KEY --service none; vault set dev/GITHUB_TOKEN --service none")
            .succeed()
        try box.installScript("claude", "gh api user --jq .login")
        let example = try ManualPage("sandbox.md").block("Run a coding agent on this project")
        #expect(try besideStandIns(["sh", "-ec", example]).succeed().lines == ["tester"])
        #expect(try box.text("requests.jsonl").contains(#""host":"api.github.com","path":"/user","status":200"#))
    }

    @Test func npmInstallsAPrivatePackage() throws {
        let script = """
            npm whoami; echo '{}' >package.json; npm install --silent --no-audit @team/private
            node -p 'require("@team/private")'; grep -c 'https://registry.npmjs.org/' package-lock.json
            """
        #expect(try confined(script).succeed().lines == ["tester", "installed", "1"])
    }

    @Test func oneServicesStandInIsNoGoodAtAnother() throws {
        let script =
            #"curl -sS -o /dev/null -w '%{http_code}' -H "Authorization: Bearer $GITHUB_TOKEN" $OPENAI_BASE_URL/models"#
        #expect(try confined(script).text == "401")
    }

    @Test func aTunnelCarriesTheClientsOwnTLSAndNoSecret() throws {
        let script =
            "curl -sS --cacert ../services/cert.pem -o /dev/null -w '%{http_code}' https://registry.npmjs.org/-/whoami"
        let certificate = ["--read", "../services/cert.pem"]
        #expect(
            try confined(script, certificate[0], certificate[1]).errors.contains("--allow registry.npmjs.org opens it"))
        #expect(try confined(script, certificate[0], certificate[1], "--allow", "registry.npmjs.org").text == "401")
    }
}
