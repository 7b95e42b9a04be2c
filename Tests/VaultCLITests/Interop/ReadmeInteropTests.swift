import TestSupport
import Testing

@Suite(.enabled(if: Project.runsInterop)) struct ReadmeInteropTests {
    @Test func everyRecipeRuns() throws {
        let (box, store) = (try Readme.newMachine(), try MinIO())
        defer { withExtendedLifetime(store) { _ = try? box.vault("lock") } }
        box.variables["XDG_RUNTIME_DIR"] = box.home
        try box.shell(
            """
            git init -q; vault init secrets.vault --key; export VAULT_KEY_FILE=~/.config/vault/key
            echo \(StandInStore.secret) | vault add r2/media --r2 --account-id account --bucket media \
            --access-key-id \(StandInStore.keyId) --endpoint \(store.endpoint)
            printf '#!/bin/sh\\ntest -n "$AWS_SESSION_TOKEN"\\n' > job; chmod +x job
            git add secrets.vault; git commit -qm start; git update-ref refs/remotes/origin/main HEAD
            """
        ).succeed()
        box.variables["VAULT_KEY_FILE"] = box.home + "/.config/vault/key"
        box.variables["PUBLIC_KEY"] = try Sandbox().vault("pubkey").succeed().text
        _ = try store.request("PUT", "/media")
        let recipes = try Readme(box).recipes
        #expect(recipes.count == 11)
        for recipe in recipes {
            // The made-up account id is a finding of the audit.
            #expect(try box.shell(recipe).status == (recipe.contains("audit") ? 10 : 0), "\(recipe)")
        }
        #expect(try store.request("GET", "/media/secrets.vault").output == box.read("secrets.vault"))
    }
}
