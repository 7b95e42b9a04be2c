extension Console {
    func progress(_ title: String) -> (_ done: Int, _ total: Int) -> Void {
        let line = ProgressLine(title)
        return { line.update($0, of: $1) }
    }
}
