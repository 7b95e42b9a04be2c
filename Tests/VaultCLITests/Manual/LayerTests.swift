import TestSupport
import Testing

@Suite struct LayerTests {
    @Test func noCommandNamesTheMachinery() throws {
        let search = ["grep", "-rnwE", "Vault|Draft|Roster|SealedFile|Merge", Project.root + "/Sources/VaultCLI"]
        // Help names two other programs.
        let found = try Sandbox().run(search).lines.filter {
            !$0.contains("R2 Vault") && !$0.contains("HashiCorp Vault")
        }
        #expect(found == [])
    }
}
