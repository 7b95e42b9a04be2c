import VaultCore
import VaultSystem

extension Session {
    /// Writes every entry of every sound page, history included, to a new file with the same id and members.
    package func salvage(to path: String, progress: (_ done: Int, _ total: Int) -> Void) throws(VaultError)
        -> [LostRange]
    {
        guard !Path.exists(path) else { throw .fileExists(path: path) }
        var draft = try Draft(base: nil, team: teamForWriting, key: key, time: setup.now())
        let lost = try vault.inspect(progress: progress) { entry throws(VaultError) in try draft.store(entry) }
        try VaultFile(path).create(draft.sealed(after: max(vault.revision, highestRevision)).file.source)
        return lost
    }
}
