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

    /// The shipped binary has only stand-ins for libdispatch: see no_dispatch.c.
    @Test func onlyTheLibraryStartsTasksOrQueues() throws {
        let search = ["grep", "-rlE", "--include=*.swift", #"^[^/"]*\b(await|Task|import Dispatch)\b"#]
        let found = try Sandbox().run(search + [Project.root + "/Sources"]).lines
        #expect(!found.isEmpty && found.allSatisfy { $0.contains("/VaultKit/") }, "\(found)")
    }
}
