"""What every page needs: templates, formulas and static files."""
