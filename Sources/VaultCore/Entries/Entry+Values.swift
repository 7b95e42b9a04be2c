extension Entry {
    /// How many distinct states of this entry hold a value that none of `others` has. A change of a note or a tag alone
    /// makes no such state.
    package func valueCount(lackingIn others: some Collection<Version>) -> Int {
        var known = others.flatMap { $0.content?.fields.map(\.value) ?? [] }
        return versions.count { version in
            let new = version.content?.fields.filter { !$0.isBookkeeping && !known.contains($0.value) } ?? []
            known += new.map(\.value)
            return !new.isEmpty
        }
    }
}
