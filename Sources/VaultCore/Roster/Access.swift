import VaultText

/// One folder, with what a member may do in it.
package struct FolderGrant: Hashable, Sendable {
    package let folder: Folder
    package let role: Role

    package init(_ folder: Folder, _ role: Role) {
        self.folder = folder
        self.role = role
    }
}

/// What a member may do, and where.
package struct Access: Hashable, Sendable, CustomStringConvertible {
    /// With grants, the highest of their roles.
    package let role: Role
    /// In ascending order. With none, the role holds in the whole vault.
    package let grants: [FolderGrant]

    package init(wholeVaultAs role: Role) {
        self.role = role
        grants = []
    }

    /// Nil without a grant, with a folder twice, or with the role of an owner.
    package init?(only grants: [FolderGrant]) {
        guard let highest = grants.map(\.role).max(), highest < .owner, Set(grants.map(\.folder)).count == grants.count
        else { return nil }
        role = highest
        self.grants = grants.sorted { $0.folder < $1.folder }
    }

    package var isWholeVault: Bool { grants.isEmpty }

    package var description: String {
        isWholeVault ? role.name : grants.map { "\($0.role.name) of \($0.folder)" }.joined(separator: ", ")
    }

    /// For one name, or for all that starts with these bytes. Nil outside the grants.
    package func role(in name: some Collection<UInt8>) -> Role? {
        guard !isWholeVault else { return role }
        var highest: Role?
        for grant in grants where grant.folder.covers(name) { highest = max(highest ?? grant.role, grant.role) }
        return highest
    }

    package func reads(_ folder: Folder) -> Bool { role(in: folder.bytes) != nil }
    package func writes(_ folder: Folder) -> Bool { writes(folder.bytes) }
    package func writes(_ name: some Collection<UInt8>) -> Bool { role(in: name) ?? .reader >= .writer }

    /// Whether this allows all that `other` does.
    package func includes(_ other: Access) -> Bool {
        other.asGrants.allSatisfy { grant in role(in: grant.folder.bytes).map { $0 >= grant.role } ?? false }
    }

    package func readsAll(of other: Access) -> Bool { other.asGrants.allSatisfy { reads($0.folder) } }

    /// The same folders with another role. Nil for an owner with grants.
    package func with(_ role: Role) -> Access? {
        isWholeVault ? Access(wholeVaultAs: role) : Access(only: grants.map { FolderGrant($0.folder, role) })
    }

    /// What both allow. Nil where that is nothing.
    func intersection(_ other: Access) -> Access? {
        if includes(other) { return other }
        if other.includes(self) { return self }
        let folders = Set((grants + other.grants).map(\.folder))
        return Access(
            only: folders.compactMap { folder in
                guard let mine = role(in: folder.bytes), let theirs = other.role(in: folder.bytes) else { return nil }
                return FolderGrant(folder, min(mine, theirs))
            })
    }

    private var asGrants: [FolderGrant] { isWholeVault ? [FolderGrant(.root, role)] : grants }
}

extension Access {
    var encodedGrants: Bytes {
        var bytes = Bytes()
        bytes.append(u16: grants.count)
        for grant in grants {
            bytes.append(label: grant.folder.text)
            bytes.append(grant.role.rawValue)
        }
        return bytes
    }

    init(role: Role, grantsFrom reader: inout ByteReader) throws {
        var grants: [FolderGrant] = []
        for _ in 0..<(try reader.u16()) {
            let folder = try reader.require(Folder(stored: reader.label()))
            try reader.require(grants.last.map { $0.folder < folder } != false && grants.count < Limit.folders.maximum)
            grants.append(FolderGrant(folder, try reader.require(Role(rawValue: reader.u8()))))
        }
        try reader.require(grants.isEmpty || (role < .owner && grants.lazy.map(\.role).max() == role))
        self.role = role
        self.grants = grants
    }
}
