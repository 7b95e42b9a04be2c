import TestSupport
import Testing

/// The manual's recipes, run as written. Each platform's program is a script that records what it is given.
@Suite struct DeployRecipeTests {
    private static let received = [
        "npx wrangler secret bulk\n{\n  \"KEY\": \"one\\ntwo\",\n  \"TOKEN\": \"made up #1\"\n}",
        "gh secret set --env prod --env-file -\nKEY='one\ntwo'\nTOKEN='made up #1'",
        "kubectl apply --server-side -f -\napiVersion: v1\nkind: Secret\nmetadata:\n  name: \"app\"\ntype: Opaque\n"
            + "data:\n  \"KEY\": \"b25lCnR3bw==\"\n  \"TOKEN\": \"bWFkZSB1cCAjMQ==\"",
        "fly secrets import\nKEY=\"\"\"one\ntwo\"\"\"\nTOKEN=\"made up #1\"",
        "vercel env add KEY production --force\none\ntwovercel env add TOKEN production --force\nmade up #1",
    ]

    let box: Sandbox

    init() throws {
        box = try Sandbox.withVault()
        try box.put("prod/KEY", "one\ntwo")
        try box.put("prod/TOKEN", "made up #1")
        try box.put("prod/web/OTHER", "another service's")
        let lines = "{PORT: 3000, KEY: 'vault://prod/KEY', TOKEN: 'vault://prod/TOKEN'}"
        try box.write("vault.yaml", "environments: {prod: {vars: \(lines)}}")
        for name in ["npx", "gh", "kubectl", "fly", "vercel"] {
            try box.installScript(name, "{ echo \(name) \"$@\"; cat; } >>received; exit ${PLATFORM_STATUS:-0}")
        }
    }

    /// Without `-e` or `pipefail`, as in a terminal.
    private func run(_ index: Int) throws -> Outcome {
        try box.run(["sh", "-c", ManualPage("ci.md").block("Send secrets to a platform", index)])
    }

    @Test(arguments: received.indices) func onlyTheSecretsAreSent(index: Int) throws {
        try run(index).succeed()
        #expect(try box.text("received") == Self.received[index])
        box.variables["PLATFORM_STATUS"] = "1"
        #expect(try run(index).status == 1)
    }

    @Test(arguments: received.indices) func nothingIsSentWhenVaultFails(index: Int) throws {
        try box.vault("rm", "prod/TOKEN").succeed()
        #expect(try run(index).status == 3 && !box.list().contains("received"))
    }
}
