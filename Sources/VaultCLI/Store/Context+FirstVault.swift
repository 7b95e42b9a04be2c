import VaultCore
import VaultEngine
import VaultSystem

extension Context {
    /// The vault. Where there never was one and a person is watching, it offers to do what `init` does.
    func storeOrFirstVault() throws -> Store {
        do { return try store() } catch VaultError.noVault(.some(let path)) {
            guard File.standardError.isTerminal, Founding.isFirst(at: path, setup: setup),
                try console.confirm("There is no vault yet. Make one at \(path)?", default: true) == true
            else { throw VaultError.noVault(path: path) }
            let store = try Founding(setup, path: path, name: nil, cost: .moderate, usesKeyFile: false).createAndOpen()
            note("Created \(path)")
            return store
        }
    }
}
