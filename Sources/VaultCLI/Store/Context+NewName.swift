extension Context {
    /// `NAME=secret`, typed as in a shell, would make the secret part of a name. So the warning leaves the name out.
    func warnIfAssignment(newName name: String) {
        guard name.utf8.contains(.equalsSign) else { return }
        warn("the new name has = in it, and names are not hidden as values are; if it holds a secret, use `vault mv`")
    }
}
