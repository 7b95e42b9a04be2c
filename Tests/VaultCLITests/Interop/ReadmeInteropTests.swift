import TestSupport
import Testing

@Suite(.enabled(if: Project.runsInterop)) struct ReadmeInteropTests {
    @Test func everyRecipeRuns() throws {
        let (box, store) = (try Readme.newMachine(), try MinIO())
        defer { withExtendedLifetime(store) { _ = try? box.vault("lock") } }
        box.variables["XDG_RUNTIME_DIR"] = box.home
        try box.shell(
            """
            git init -q; vault adopt .env --key
            printf '#!/bin/sh\\ntest -n "$AWS_SESSION_TOKEN"\\n' > job; chmod +x job
            git add secrets.vault; git commit -qm start; git update-ref refs/remotes/origin/main HEAD
            """
        ).succeed()
        box.variables["VAULT_KEY_FILE"] = box.home + "/.config/vault/key"
        box.variables["PUBLIC_KEY"] = try Sandbox().vault("pubkey").succeed().text
        _ = try store.request("PUT", "/media")
        let recipes = try Readme(box).recipes
        try box.installScript("claude", "test $PORT = 3000")
        let pointAtStore = """
            echo \(StandInStore.secret) | vault set r2/media - --access-key-id \(StandInStore.keyId) \
            --endpoint \(store.endpoint)
            """
        for recipe in recipes {
            // Nobody is here to answer `rotate`, and the made-up key id is a finding of the audit.
            let outcome = try box.shell(recipe.replacing("--exposed", with: "--exposed --generate --yes"))
            #expect(outcome.status == (recipe.contains("audit") ? 10 : 0), "\(recipe): \(outcome.errors)")
            if recipe.contains("import") { try box.shell(pointAtStore).succeed() }
        }
        #expect(try store.request("GET", "/media/secrets.vault").output == box.read("secrets.vault"))
    }
}
